"""What the models of a fixed number of nodes share."""

from functools import cached_property
from typing import Any

import numpy as np

from netwright.core.errors import InputError
from netwright.core.graph import Graph
from netwright.core.model import Model
from netwright.core.provenance import Provenance
from netwright.core.types import Array

# Kernels take their random numbers as arrays, which cost far less to pass than a Generator.
# A block stays in the cache, and between blocks Ctrl-C is heard.
BLOCK = 2**15


class StaticModel(Model):
    """A model whose samples name it as their origin, and are simple unless it says otherwise."""

    @cached_property
    def _provenance(self) -> Provenance:
        return Provenance(repr(self))

    def _graph(
        self, source: Array, target: Array, n_nodes: int, *, simple: bool = True, **columns: Any
    ) -> Graph:
        return Graph.adopt(
            source, target, n_nodes, simple=simple, provenance=self._provenance, **columns
        )


def require_flag(name: str, value: object) -> None:
    """Refuse all but True and False: any text, "no" too, would count as true."""
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be true or false, got {value!r}")
