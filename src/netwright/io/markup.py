"""What the formats with named, typed attributes have in common: GraphML, GEXF and GML."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO, Any
from xml.parsers import expat

import numpy as np
import polars as pl

from netwright.core.attributes import column_of, require_filled
from netwright.core.errors import InputError
from netwright.core.export import node_attributes, series_of
from netwright.core.graph import Graph
from netwright.core.types import Array
from netwright.io.choices import quoted
from netwright.io.losses import Losses
from netwright.io.rows import Rows, rows_by_id

MAX_DEPTH = 100
DEFAULT = -1
"""The row that holds an attribute's default."""

_NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\uFFFE\uFFFF]"
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {
    mark: f"&#{ord(mark)};" for mark in "\t\n\r"
}
_TRUTHS = {"true": True, "false": False, "1": True, "0": False}
_PARSERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("int", "integer", "long", "short", "byte"), int),
    **dict.fromkeys(("float", "double"), float),
    "boolean": lambda text: _TRUTHS[text.strip().lower()],
}


@dataclass
class Attribute:
    """A declared attribute, and the texts that some nodes or edges give it, by their row."""

    name: str
    type: str = "string"
    texts: dict[int, str] = field(default_factory=dict)

    def column(self, length: int, place_of: Callable[[int], str]) -> Array:
        """Every row's value."""
        default = self.texts.get(DEFAULT)
        texts = [self.texts.get(row, default) for row in range(length)]
        if (parse := _PARSERS.get(self.type)) is None:
            return column_of(texts)
        values = []
        try:
            for text in texts:
                values.append(parse(text) if text else None)
        except (ValueError, KeyError):
            raise InputError(
                f"{place_of(len(values))}: {quoted(self.name)} is declared {self.type}, "
                f"but is {quoted(texts[len(values)])}"
            ) from None
        return column_of(values)


class Document:
    """Collects nodes and edges from XML. A subclass writes `start`, which sees every tag."""

    def __init__(self, format: str) -> None:
        self.format = format
        self.ids: list[str | None] = []
        self.ends: list[str | None] = []
        self.lines: dict[str, list[int]] = {"node": [], "edge": []}
        self.attributes: dict[str, dict[str, Attribute]] = {"node": {}, "edge": {}}
        self.directed: bool | None = None
        self.exceptions: dict[int, bool] = {}
        """Whether an edge is directed, where it says so itself."""
        self.notes: list[str] = []
        self.open: list[str] = []
        """The tags that are open, outermost first."""
        self.parser = expat.ParserCreate("utf-8")
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.EntityDeclHandler = self._refuse_entity
        self._text: list[str] = []
        self._wanted: tuple[Attribute, int] | None = None

    def start(self, tag: str, values: dict[str, str]) -> None:
        """Take a tag that opens."""
        raise NotImplementedError

    def end(self, tag: str) -> None:
        """Take a tag that closes."""
        self.open.pop()
        if self._wanted is not None:
            attribute, row = self._wanted
            attribute.texts[row] = "".join(self._text)
            self._text.clear()
            self._wanted = self.parser.CharacterDataHandler = None

    def want_text(self, attribute: Attribute, row: int) -> None:
        """Give a row the text of the tag that has just opened."""
        self._wanted, self.parser.CharacterDataHandler = (attribute, row), self._text.append

    def enter_other(self) -> None:
        """Take a tag that is neither a node, an edge nor a value. What holds one has no text."""
        if len(self.open) > MAX_DEPTH:
            raise self.refuse(f"tags are nested past the limit of {MAX_DEPTH}")
        self._text.clear()
        self._wanted = self.parser.CharacterDataHandler = None

    def refuse(self, cause: str) -> InputError:
        """An error about the line that is being read."""
        return InputError(f"line {self.parser.CurrentLineNumber}: {cause}")

    def _refuse_entity(self, *_: object) -> None:
        raise self.refuse("it declares an XML entity, which is not allowed")

    def rows(self, data: bytes) -> Rows:
        """Parse the document."""
        try:
            self.parser.Parse(data.lstrip(), True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise InputError(
                f"line {error.lineno}: the XML is damaged or cut short ({cause})"
            ) from None
        if self.directed is None:
            raise InputError(f"it holds no <graph>, so it is not {self.format}")
        rows = rows_by_id(
            self.format, self.ids, self.ends, self.directed, self._place, declare=True
        )
        arcs = np.full(len(rows.source), self.directed)
        arcs[list(self.exceptions)] = list(self.exceptions.values())
        if len(arcs):
            rows.directed = bool(arcs.any())
            rows.mutual = ~arcs if rows.directed else None
        rows.nodes = self._columns("node", len(rows.names))
        rows.edges, rows.notes = self._columns("edge", len(arcs)), list(dict.fromkeys(self.notes))
        return rows

    def _place(self, kind: str, row: int) -> str:
        return (
            f"line {self.lines[kind][min(row, len(self.lines[kind]) - 1)]}"
            if self.lines[kind]
            else kind
        )

    def _columns(self, kind: str, length: int) -> dict[str, Array]:
        # NetworkX declares a name once for each type that its values have.
        by_name: dict[str, list[Attribute]] = {}
        for attribute in self.attributes[kind].values():
            if attribute.texts:
                by_name.setdefault(attribute.name, []).append(attribute)
        declared = self.attributes[kind].values()
        require_filled(len(by_name), length, sum(len(one.texts) for one in declared))
        columns = {}
        for name, attributes in by_name.items():
            each = [one.column(length, lambda row: self._place(kind, row)) for one in attributes]
            if len(each) > 1:
                values = each[0].tolist()
                for attribute, column in zip(attributes, each, strict=True):
                    for row in attribute.texts.keys() - {DEFAULT}:
                        values[row] = column.item(row)
                each = [column_of(values)]
            columns[name] = each[0]
        return columns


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
