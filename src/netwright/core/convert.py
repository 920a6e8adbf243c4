"""Other libraries' graphs and tables, as ours."""

from collections.abc import Mapping
from typing import Any

from netwright.core.errors import InputError
from netwright.core.graph import Graph
from netwright.core.types import GraphLike


def as_graph(x: GraphLike) -> Graph:
    """A Graph from another library's object."""
    if isinstance(x, Graph):
        return x
    raise InputError(f"cannot make a graph from a {type(x).__name__}")


def table_columns(table: Any) -> dict[str, Any]:
    """The columns of a mapping, or of any library's data frame."""
    if isinstance(table, Mapping):
        return dict(table)
    import narwhals as nw

    frame = nw.from_native(table, eager_only=True)
    return {str(name): frame.get_column(name).to_numpy() for name in frame.columns}
