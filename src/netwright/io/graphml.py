"""GraphML (graphml.graphdrawing.org)."""

from typing import IO

import polars as pl

from netwright.core.graph import Graph
from netwright.io.choices import Choices, quoted
from netwright.io.losses import Losses
from netwright.io.markup import DEFAULT, Attribute, Document, Printed, write_lines, xml_columns
from netwright.io.opening import Content
from netwright.io.rows import Rows


def read(content: Content, choices: Choices) -> Rows:
    """Read the graph. Nodes are named by their ids, and graphs inside nodes are flattened."""
    return _GraphML().rows(content.data)


class _GraphML(Document):
    def __init__(self) -> None:
        super().__init__("GraphML")
        self._keys: tuple[Attribute, ...] = ()
        self._node_at_depth: dict[int, int] = {}

    def start(self, tag: str, values: dict[str, str]) -> None:
        parent = self.open[-1] if self.open else ""
        self.open.append(tag)
        if tag == "edge" and parent == "graph":
            if "directed" in values:
                self.exceptions[len(self.ends) // 2] = values["directed"].lower() in ("true", "1")
            self.ends += values.get("source"), values.get("target")
            self.lines["edge"].append(self.parser.CurrentLineNumber)
        elif tag == "data" and parent in self.lines:
            if (attribute := self.attributes[parent].get(values.get("key", ""))) is None:
                raise self.refuse(f"no <key> declares {quoted(values.get('key'))} for {parent}s")
            is_edge = parent == "edge"
            row = len(self.ends) // 2 - 1 if is_edge else self._node_at_depth[len(self.open) - 1]
            self.want_text(attribute, row)
        elif tag == "node" and parent == "graph":
            self._node_at_depth[len(self.open)] = len(self.ids)
            self.ids.append(values.get("id"))
            self.lines["node"].append(self.parser.CurrentLineNumber)
        else:
            self.enter_other()
            self._start_other(tag, parent, values)

    def _start_other(self, tag: str, parent: str, values: dict[str, str]) -> None:
        if tag == "key":
            key, scope = values.get("id", ""), values.get("for", "all")
            name, kind = values.get("attr.name", key), values.get("attr.type", "string")
            self._keys = ()
            for holder in self.attributes.keys() & (
                {"node", "edge"} if scope == "all" else {scope}
            ):
                self.attributes[holder][key] = Attribute(name, kind)
                self._keys += (self.attributes[holder][key],)
        elif tag == "default" and parent == "key" and self._keys:
            self.want_text(self._keys[0], DEFAULT)
        elif tag == "graph" and parent == "graphml":
            if self.directed is not None:
                raise self.refuse("a second graph starts; a file may hold one")
            self.directed = values.get("edgedefault", "").lower() == "directed"
        elif tag == "graph" and self.directed != (values.get("edgedefault") == "directed"):
            raise self.refuse("an inner graph has another direction than the outer one")
        elif tag in ("hyperedge", "node", "edge"):
            raise self.refuse(f"a <{tag}> here is not part of a network of pairs")
        elif tag.endswith(":NodeLabel") and self.ids:  # yEd's
            label = self.attributes["node"].setdefault("", Attribute("label"))
            if len(self.ids) - 1 not in label.texts:
                self.want_text(label, len(self.ids) - 1)
        elif parent == "data":
            self.notes.append("Skipped drawing instructions, or other XML inside <data>.")
        if tag != "default" and len(self._keys) == 2 and DEFAULT in self._keys[0].texts:
            self._keys[1].texts[DEFAULT] = self._keys[0].texts[DEFAULT]


def write(g: Graph, file: IO[bytes], losses: Losses) -> None:
    """Write every column. Dates become ISO text."""
    names, nodes, edges = xml_columns(g, losses)
    keys = "".join(
        f'  <key id="{holder[0]}{key}" for="{holder}" attr.name="{name}" attr.type="{kind}"/>\n'
        for holder, columns in (("node", nodes), ("edge", edges))
        for key, (name, kind, _) in enumerate(columns)
    )
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n{keys}'
        f'  <graph edgedefault="{"directed" if g.directed else "undirected"}">\n'.encode()
    )
    write_lines(file, '    <node id="', names, '">', *_data("n", nodes), "</node>")
    ends = 'source="', names.gather(g.source), '" target="', names.gather(g.target)
    write_lines(file, "    <edge ", *ends, '">', *_data("e", edges), "</edge>")
    file.write(b"  </graph>\n</graphml>\n")


def _data(letter: str, columns: Printed) -> list[pl.Series]:
    return [
        f'<data key="{letter}{key}">' + texts + "</data>"
        for key, (_, _, texts) in enumerate(columns)
    ]
