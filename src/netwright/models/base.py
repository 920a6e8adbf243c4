"""What the models share."""

from typing import Any

import numpy as np

from netwright.core.errors import InputError
from netwright.core.graph import Graph
from netwright.core.model import Model
from netwright.core.types import Array


class StaticModel(Model):
    """A model whose samples name it as their origin, and are simple unless it says otherwise."""

    def _graph(
        self, source: Array, target: Array, n_nodes: int, *, simple: bool = True, **columns: Any
    ) -> Graph:
        return Graph.adopt(source, target, n_nodes, simple=simple, provenance=self, **columns)


def require_flag(name: str, value: object) -> None:
    """Refuse all but True and False: any text, "no" too, would count as true."""
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be true or false, got {value!r}")
