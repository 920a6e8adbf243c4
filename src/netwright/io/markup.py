"""What writing the formats with named, typed attributes has in common: GraphML, GEXF and GML."""

from typing import IO

import polars as pl

from netwright.core.export import node_attributes, series_of
from netwright.core.graph import Graph
from netwright.core.types import Array
from netwright.io.losses import Losses

_NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\uFFFE\uFFFF]"
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {
    mark: f"&#{ord(mark)};" for mark in "\t\n\r"
}


def printed(column: Array) -> tuple[str, pl.Series]:
    """A column's type, as GraphML names it, and its values as text; null where one is missing."""
    series = series_of("", column)
    if series.dtype == pl.Datetime:
        return "string", series.dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ")
    if series.dtype.is_float():
        return "double", series.cast(pl.Float64).fill_nan(None).cast(pl.String)
    if series.dtype == pl.Duration:
        return "string", series.dt.to_string("iso")
    kind = (
        "long"
        if series.dtype.is_integer()
        else "boolean"
        if series.dtype == pl.Boolean
        else "string"
    )
    return kind, series.cast(pl.String)


def escaped(texts: pl.Series) -> pl.Series:
    """Texts as they stand in XML."""
    return texts.str.replace_many(_ESCAPES)


Printed = list[tuple[str, str, pl.Series]]


def xml_columns(g: Graph, losses: Losses) -> tuple[pl.Series, Printed, Printed]:
    """The names, then each node column and each edge column as (name, type, texts), escaped."""
    names = escaped(losses.text_names(g, forbidden=_NOT_XML))
    held: list[dict[str, tuple[str, str, pl.Series]]] = [{}, {}]
    for kept, columns in zip(held, (node_attributes(g), g.edges), strict=True):
        for name, column in columns.items():
            kind, texts = printed(column)
            title = pl.Series([name])
            if not any(each.str.contains(_NOT_XML).any() for each in (title, texts)):
                kept[name] = escaped(title)[0], kind, escaped(texts) if kind == "string" else texts
    losses.add_columns(g, nodes=held[0], edges=held[1])
    losses.settle()
    return names, list(held[0].values()), list(held[1].values())


def write_lines(file: IO[bytes], *pieces: str | pl.Series) -> None:
    """Write a line for each row, of fixed texts and of columns whose nulls are left out."""
    frame = pl.DataFrame({str(at): p for at, p in enumerate(pieces) if not isinstance(p, str)})
    parts = [pl.lit(p) if isinstance(p, str) else pl.col(str(at)) for at, p in enumerate(pieces)]
    for block in frame.iter_slices(2**18):
        lines = block.select(pl.concat_str(parts, ignore_nulls=True))
        lines.write_csv(file, include_header=False, quote_style="never")
