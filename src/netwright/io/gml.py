"""GML (Himsolt 1997)."""

import html
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

import numpy as np
import polars as pl

from netwright.core.attributes import columns_of
from netwright.core.columns import made
from netwright.core.errors import InputError
from netwright.core.export import has_repeats, node_attributes
from netwright.core.graph import Graph
from netwright.io.choices import Choices, quoted
from netwright.io.losses import Losses
from netwright.io.markup import printed, write_lines
from netwright.io.opening import Content
from netwright.io.rows import Rows, labels_or_ids, rows_by_id

MAX_DEPTH = 100

# A key with its value or its bracket; or a closing bracket, a comment, or something stray.
_ITEM = re.compile(
    r'\s*+(?:([A-Za-z_][\w.-]*+)\s*+(\[|"[^"]*+"|[^\s\[\]"]++)|(\]|#[^\n\r]*+|\S++))'
)
_KEY = re.compile(r"[A-Za-z]\w*", re.ASCII)
_ENTITY = re.compile(r"&(?:#(\d{1,7})|\w+|#x[0-9A-Fa-f]{1,6});")
_CREATOR = "netwright"

_Record = dict[str, Any]


def read(content: Content, choices: Choices) -> Rows:
    """Read the graph. Nested lists are flattened, so that `graphics [ x 1 ]` gives `graphics_x`."""
    text = content.data.decode().rstrip()
    top, nodes, edges = _parse(text)
    if "graph" not in top:
        raise InputError("it holds no 'graph [ ... ]', so it is not GML")

    def place_of(kind: str, row: int) -> str:
        opened = (item for item in _ITEM.finditer(text) if item.group(1, 2) == (kind, "["))
        return _line(text, next(islice(opened, row, None), None))

    ends = [edge.pop(end, None) for edge in edges for end in ("source", "target")]
    if top["graph"].get("directed", 0) not in (0, 1):
        raise InputError(f"'directed' must be 0 or 1, got {quoted(top['graph']['directed'])}")
    ids, directed = [node.pop("id", None) for node in nodes], top["graph"].get("directed") == 1
    rows = rows_by_id("GML", ids, ends, directed, place_of)
    rows.nodes, rows.edges = columns_of(nodes), columns_of(edges)
    key = "label" if "label" in rows.nodes else "name"  # igraph writes names
    rows.names = labels_or_ids(made(rows.names), rows.nodes, rows.notes, key)
    if top.get("Creator") != _CREATOR:
        rows.weigh_by_value()
    return rows


def _parse(text: str) -> tuple[_Record, list[_Record], list[_Record]]:
    top: _Record = {}
    lists: dict[str, list[_Record]] = {"node": [], "edge": []}
    record, prefix = top, ""
    outer: list[tuple[_Record, str]] = []
    values: dict[str, Any] = {}

    def refuse(index: int, cause: str) -> InputError:
        item = next(islice(_ITEM.finditer(text), index, None))
        return InputError(f"{_line(text, item)}: {cause}")

    for index, (key, token, other) in enumerate(_ITEM.findall(text)):
        if token == "[":
            outer.append((record, prefix))
            if len(outer) == 2 and key in lists and record is top.get("graph"):
                lists[key].append(record := {})
            elif len(outer) == 1 and key == "graph":
                if key in top:
                    raise refuse(index, "a second graph starts; a file may hold one")
                record = top[key] = {}
            elif len(outer) > MAX_DEPTH or len(prefix) > 100 * MAX_DEPTH:
                raise refuse(index, f"lists are nested past the limit of {MAX_DEPTH}")
            else:
                prefix += f"{key}_"
        elif key:
            if token not in values:
                values[token] = _value(token)
            if prefix:
                key = prefix + key
            if key not in record:
                record[key] = values[token]
            elif key in ("id", "source", "target", "graph"):
                raise refuse(index, f"{key!r} is given twice")
            elif isinstance(record[key], list):
                record[key].append(values[token])
            else:
                record[key] = [record[key], values[token]]
        elif other == "]" and outer:
            record, prefix = outer.pop()
        elif other[0] != "#":
            raise refuse(index, f"expected a key and its value, got {quoted(other)}")
    if outer:
        raise InputError("the file ends inside a list: it is cut short, or lacks a ']'")
    if not isinstance(top.get("graph", {}), dict):
        del top["graph"]
    return top, lists["node"], lists["edge"]


def _value(token: str) -> object:
    if token[0] == '"':
        return _ENTITY.sub(_character, token[1:-1]) if "&" in token else token[1:-1]
    try:
        return int(token)
    except ValueError:
        try:
            return float(token)
        except ValueError:
            return token


def _character(entity: re.Match[str]) -> str:
    # HTML would change or drop the control characters, which GML writes as numbers.
    return (
        chr(int(entity[1])) if entity[1] and int(entity[1]) < 0xD800 else html.unescape(entity[0])
    )


def _line(text: str, item: re.Match[str] | None) -> str:
    place = len(text) if item is None else item.end() - len(item[0].lstrip())
    return f"line {len(text[: place + 1].splitlines())}"


def write(g: Graph, file: IO[bytes], losses: Losses) -> None:
    """Write every column whose name GML allows. Dates become ISO text, and Booleans 0 and 1."""
    names = losses.text_names(g, forbidden=r"\x00")
    nodes = {
        k: v
        for k, v in node_attributes(g).items()
        if _KEY.fullmatch(k) and k not in ("id", "label")
    }
    edges = {k: v for k, v in g.edges.items() if _KEY.fullmatch(k)}
    losses.add_columns(g, nodes=nodes, edges=edges)
    losses.settle()
    flags = f"  directed {int(g.directed)}\n" + "  multigraph 1\n" * has_repeats(g)
    file.write(f'Creator "{_CREATOR}"\ngraph [\n{flags}'.encode())
    pairs = _pairs({"id": np.arange(g.n_nodes), "label": names.to_numpy(), **nodes})
    write_lines(file, "  node [", *pairs, " ]")
    write_lines(file, "  edge [", *_pairs({"source": g.source, "target": g.target, **edges}), " ]")
    file.write(b"]\n")


def _pairs(columns: dict[str, np.ndarray]) -> Iterator[pl.Series]:
    for key, column in columns.items():
        kind, texts = printed(column)
        if kind == "boolean":
            texts = texts.replace({"true": "1", "false": "0"})
        elif kind == "double":  # a real needs a point
            texts = texts.str.replace(r"^(-?\d+)e", "${1}.0e").str.replace("inf", "INF")
        elif kind == "string":
            if texts.str.contains('[^ -~]|["&]').any():
                texts = pl.Series([text and _escaped(text) for text in texts], dtype=pl.String)
            texts = '"' + texts + '"'
        yield f" {key} " + texts


def _escaped(text: str) -> str:
    text = text.replace("&", "&amp;").replace('"', "&quot;")
    return re.sub("[^ -~]", lambda match: f"&#{ord(match[0])};", text)
