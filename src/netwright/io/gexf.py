"""GEXF, Gephi's format (gexf.net)."""

from typing import IO

import numpy as np
import polars as pl

from netwright.core.columns import made
from netwright.core.graph import Graph
from netwright.io.choices import Choices, quoted
from netwright.io.losses import Losses
from netwright.io.markup import DEFAULT, Attribute, Document, Printed, write_lines, xml_columns
from netwright.io.opening import Content
from netwright.io.rows import Rows

# What a tag may say of itself: the column that it goes to, and its type.
_OWN = {
    "node": {"label": ("label", "string"), "start": ("birth", "string"), "pid": ("pid", "string")},
    "edge": {
        "weight": ("weight", "double"),
        "start": ("time", "string"),
        "kind": ("kind", "string"),
    },
}
_OWN["node"] |= {"timestamp": _OWN["node"]["start"], "end": ("end", "string")}
_OWN["edge"] |= {key: _OWN["node"][key] for key in ("label", "end")} | {
    "timestamp": ("time", "string")
}


def read(content: Content, choices: Choices) -> Rows:
    """Read the graph. Nodes are named by their ids, and an edge's start is its time."""
    rows = _Gexf("GEXF").rows(content.data)
    if "label" in rows.nodes and np.array_equal(rows.nodes["label"], made(rows.names)):
        del rows.nodes["label"]
    return rows


class _Gexf(Document):
    _holder = "node"
    _declared = Attribute("")

    def start(self, tag: str, values: dict[str, str]) -> None:
        self.open.append(tag)
        if tag == "edge":
            if "type" in values:
                self.exceptions[len(self.ends) // 2] = values["type"] == "directed"
            self.ends += values.get("source"), values.get("target")
        elif tag == "node":
            self.ids.append(values.get("id"))
        elif tag == "attvalue":
            key = values.get("for") or values.get("id", "")
            attribute = self.attributes[self._holder].get(key) or self._undeclared(key)
            self._set(attribute, values.get("value", ""))
            return
        else:
            self.enter_other()
            self._start_other(tag, values)
            return
        self._holder = tag
        self.lines[tag].append(self.parser.CurrentLineNumber)
        if len(self.open) > 5:
            self.enter_other()
        for key in values.keys() & _OWN[tag].keys():
            self._set(self._own(*_OWN[tag][key]), values[key])

    def _start_other(self, tag: str, values: dict[str, str]) -> None:
        if tag == "graph":
            self.directed = values.get("defaultedgetype") == "directed"
        elif tag == "attributes":
            self._holder = "edge" if values.get("class") == "edge" else "node"
        elif tag == "attribute":
            key = values.get("id", "")
            self._declared = Attribute(values.get("title", key), values.get("type", "string"))
            self.attributes[self._holder][key] = self._declared
        elif tag == "default":
            self.want_text(self._declared, DEFAULT)
        elif tag == "spell":
            for key in values.keys() & {"start", "timestamp", "end"}:
                self._set(self._own(*_OWN[self._holder][key]), values[key])
        elif ":" in tag and self.lines[self._holder]:  # viz:position and the like
            for key, text in values.items():
                name = tag.partition(":")[2] + f"_{key}" * (key != "value")
                is_text = key in ("hex", "uri") or name == "shape"
                self._set(self._own(name, "string" if is_text else "double"), text)

    def _own(self, name: str, kind: str) -> Attribute:
        attributes, key = self.attributes[self._holder], f"\0{name}"
        return attributes.get(key) or attributes.setdefault(key, Attribute(name, kind))

    def _undeclared(self, key: str) -> Attribute:
        if key != "weight":  # which Gephi leaves undeclared
            raise self.refuse(f"no <attribute> declares {quoted(key)} for {self._holder}s")
        return self._own("weight", "double")

    def _set(self, attribute: Attribute, text: str) -> None:
        if attribute.texts.setdefault(len(self.lines[self._holder]) - 1, text) != text:
            self.notes.append(
                f"Kept only the first value of {quoted(attribute.name)}, where it changes."
            )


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
