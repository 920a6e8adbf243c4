"""What the models share."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np

from netwright.core.errors import InputError
from netwright.core.graph import Graph
from netwright.core.model import Model
from netwright.core.provenance import Provenance
from netwright.core.types import Array

_PLAIN = frozenset({int, float, bool, str, type(None)})

Part = TypeVar("Part")


def shared(make: Callable[[Any], Part], model: Any) -> Part:
    """`make(model)`, worked out once for models whose parameters are the same plain values.

    Small models are often made afresh for each sample, which takes less than their set-up.
    """
    values = [getattr(model, name) for name in model.__dataclass_fields__]
    plain = _PLAIN.issuperset(map(type, values))
    shelf: list[Part] = _shelf(make, model.__class__, *values) if plain else []
    if not shelf:
        shelf.append(make(model))
    return shelf[0]


@lru_cache(maxsize=32, typed=True)
def _shelf(*key: object) -> list[Any]:
    return []


def _provenance_of(model: Model) -> Provenance:
    return Provenance(repr(model))


class StaticModel(Model):
    """A model whose samples name it as their origin, and are simple unless it says otherwise."""

    @cached_property
    def _provenance(self) -> Provenance:
        return shared(_provenance_of, self)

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
