"""The two best-known settings of the growth engine."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from netwright.core.graph import Graph
from netwright.core.model import Model
from netwright.core.provenance import Provenance
from netwright.core.types import Seed
from netwright.models.growth.engine import Growth
from netwright.models.growth.plan import Plan
from netwright.models.growth.sampling import sample
from netwright.models.laws import Fitness


class _Preset(Model):
    """A `Growth` with fewer parameters and a name of its own."""

    def __post_init__(self) -> None:
        for name in self.parameters():
            object.__setattr__(self, name, getattr(self.engine, name))

    @cached_property
    def engine(self) -> Growth:
        """The same model as a `Growth`."""
        return Growth(**self.parameters())

    @cached_property
    def _plan(self) -> Plan:
        return Plan(self.engine, Provenance(repr(self)))

    def __getstate__(self) -> dict[str, Any]:
        return self.parameters()

    def sample(self, *, rng: Seed = None) -> Graph:
        """Grow one network."""
        return sample(self._plan, np.random.default_rng(rng))


@dataclass(frozen=True)
class BarabasiAlbert(_Preset):
    """Growth by linear preferential attachment (Barabási and Albert 1999).

    From the complete graph on m + 1 nodes, each newcomer links to m distinct older nodes, drawn in
    proportion to their degrees. The degree law tends to 2m(m + 1) / (k(k + 1)(k + 2)).

    Parameters
    ----------
    n
        The final number of nodes, which are numbered by arrival.
    m
        The links that each newcomer brings.

    Examples
    --------
    >>> BarabasiAlbert(100, 2).sample(rng=0)
    <Graph: 100 nodes, 197 edges, undirected, timed>
    """

    n: int
    m: float


@dataclass(frozen=True)
class BianconiBarabasi(_Preset):
    """Attachment in proportion to degree times fitness (Bianconi and Barabási 2001).

    A node of fitness η grows as t ** (η / C). `theory` gives C, and says whether the law of fitness
    makes the network fit-get-rich or condensed.

    Parameters
    ----------
    n
        The final number of nodes, which are numbered by arrival.
    m
        The links that each newcomer brings.
    fitness
        A law from which each node draws its fitness, or a value for each node.

    Examples
    --------
    >>> round(BianconiBarabasi(1000, 3, "uniform()").theory().gamma, 3)
    2.255
    """

    n: int
    m: float
    fitness: Fitness
