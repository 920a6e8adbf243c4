"""GEXF, Gephi's format (gexf.net)."""

from typing import IO

import numpy as np
import polars as pl

from netwright.core.columns import made
from netwright.core.graph import Graph
from netwright.core.types import Array
from netwright.io.choices import Choices
from netwright.io.document import Attribute, Document
from netwright.io.losses import Losses
from netwright.io.markup import Printed, write_lines, xml_columns
from netwright.io.opening import Content
from netwright.io.rows import Rows
from netwright.io.tree import ABSENT

# What a tag or its spells may say of it, and the column that this goes to.
_OWN = {
    "node": {"label": "label", "start": "birth", "timestamp": "birth", "end": "end", "pid": "pid"},
    "edge": {"weight": "weight", "start": "time", "timestamp": "time", "end": "end"}
    | {"kind": "kind", "label": "label"},
}


def read(content: Content, choices: Choices) -> Rows:
    """Read the graph. Nodes are named by their ids, and an edge's start is its time."""
    document = Document(content.data, "GEXF")
    graph = document.graph(document.tree.named("<graph"))
    directed = document.says(graph, "defaultedgetype").distinct == ["directed"]
    _take_declared(document)
    _take_own(document)
    arcs = document.says(document.holders["edge"], "type").where(
        lambda text: directed if text is None else text == "directed"
    )
    rows = document.rows(directed, arcs)
    if "label" in rows.nodes and np.array_equal(rows.nodes["label"], made(rows.names)):
        del rows.nodes["label"]
    return rows


def _take_declared(document: Document) -> None:
    tree = document.tree
    declared = tree.named("<attribute")
    classes = document.says(tree.parent[declared], "class").tolist()
    for kind, (default, key, name, type) in zip(
        classes, document.declarations(declared, "id", "title", "type"), strict=True
    ):
        attributes = document.attributes["edge" if kind == "edge" else "node"]
        attributes[key or ""] = Attribute(key or "" if name is None else name, type, default)
    for kind, rows, elements in document.within(tree.named("<attvalue")):
        # Gephi leaves a changing weight undeclared.
        document.attributes[kind].setdefault("weight", Attribute("weight", "double"))
        keys, values = tree.child(elements, "for"), tree.child(elements, "value")
        keys = np.where(keys == ABSENT, tree.child(elements, "id"), keys)
        for attribute, places in document.by_key(kind, elements, keys, "attribute"):
            attribute.given.append((rows.take(places), values.take(places)))


def _take_own(document: Document) -> None:
    tree = document.tree

    def give(kind: str, name: str, type: str, rows: Array, items: Array) -> None:
        attributes, is_given = document.attributes[kind], items != ABSENT
        if is_given.any():
            is_shared = name in attributes and attributes[name].name == name == "weight"
            attribute = attributes.setdefault(
                name if is_shared else f"\0{name}", Attribute(name, type)
            )
            attribute.given.append((rows[is_given], items[is_given]))

    whole = [(kind, np.arange(len(tags)), tags) for kind, tags in document.holders.items()]
    for kind, rows, elements in (*whole, *document.within(tree.named("<spell"))):
        for key, name in _OWN[kind].items():
            type = "double" if name == "weight" else "string"
            give(kind, name, type, rows, tree.child(elements, key))
    drawing = [name for name in tree.names if name[:1] == "<" and ":" in name]  # viz:position
    for kind, rows, elements in document.within(tree.named(*drawing)):
        for tag, places in tree.by_name(elements):
            items, holders = tree.children(elements[places])
            for key, given in tree.by_name(items):
                name = tag.partition(":")[2] + f"_{key}" * (key != "value")
                type = "string" if key in ("hex", "uri") or name == "shape" else "double"
                if not key.startswith(("<", "xmlns")) and key not in ("start", "end"):
                    give(kind, name, type, rows[places[holders[given]]], items[given])


def write(g: Graph, file: IO[bytes], losses: Losses) -> None:
    """Write every column. Dates become ISO text."""
    names, nodes, edges = xml_columns(g, losses)
    label, weight = _take(nodes, "label", "string"), _take(edges, "weight", "double")
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
        f'  <graph defaultedgetype="{"directed" if g.directed else "undirected"}" mode="static">\n'
        f"{_declarations('node', nodes)}{_declarations('edge', edges)}    <nodes>\n".encode()
    )
    labels = ' label="' + (names if label is None else label) + '"'
    write_lines(file, '      <node id="', names, '"', labels, ">", *_values(nodes), "</node>")
    file.write(b"    </nodes>\n    <edges>\n")
    ids = pl.Series(np.arange(g.n_edges)).cast(pl.String)
    ends = '" source="', names.gather(g.source), '" target="', names.gather(g.target), '"'
    weights = "" if weight is None else ' weight="' + weight + '"'
    write_lines(file, '      <edge id="', ids, *ends, weights, ">", *_values(edges), "</edge>")
    file.write(b"    </edges>\n  </graph>\n</gexf>\n")


def _take(columns: Printed, name: str, kind: str) -> pl.Series | None:
    """Take out a column that GEXF holds in the tag itself."""
    places = [place for place, column in enumerate(columns) if column[:2] == (name, kind)]
    return columns.pop(places[0])[2] if places else None


def _declarations(holder: str, columns: Printed) -> str:
    lines = "".join(
        f'      <attribute id="{key}" title="{name}" type="{kind}"/>\n'
        for key, (name, kind, _) in enumerate(columns)
    )
    return lines and f'    <attributes class="{holder}" mode="static">\n{lines}    </attributes>\n'


def _values(columns: Printed) -> list[str | pl.Series]:
    values = [
        f'<attvalue for="{key}" value="' + texts + '"/>'
        for key, (_, _, texts) in enumerate(columns)
    ]
    return ["<attvalues>", *values, "</attvalues>"] if values else []
