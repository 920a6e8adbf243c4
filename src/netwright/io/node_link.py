"""Node-link JSON, as NetworkX and D3 write it."""

import json
from typing import Any

import numpy as np

from netwright.core.attributes import columns_of
from netwright.core.errors import InputError
from netwright.io.choices import Choices
from netwright.io.opening import Content
from netwright.io.rows import Rows, rows_by_id

_Records = list[dict[str, Any]]


def read(content: Content, choices: Choices) -> Rows:
    """Read {"nodes": [...], "links": [...]}, in which "links" may be "edges"."""
    document = _load(content.data)
    document = {"links": document} if isinstance(document, list) else document
    key = "links" if isinstance(document, dict) and "links" in document else "edges"
    if not isinstance(document, dict) or key not in document:
        raise InputError('it is JSON, but has no "links" or "edges", so it is not node-link JSON')
    nodes, edges = _records(document, "nodes"), _records(document, key)
    if (directed := document.get("directed")) not in (None, True, False):
        raise InputError('"directed" must be true or false')
    names = (
        ("from", "to")
        if edges and "from" in edges[0] and "source" not in edges[0]
        else ("source", "target")
    )
    ends = [edge.pop(end, None) for edge in edges for end in names]
    id_key = next((k for k in ("id", "name", "label") if nodes and k in nodes[0]), None)
    ids = [node.pop(id_key, None) for node in nodes] if id_key else list(range(len(nodes)))
    kinds = set(map(type, ends)) | set(map(type, ids))
    if kinds & {list, dict}:  # NetworkX writes a tuple as a list
        ids, ends = (
            [str(tuple(i)) if isinstance(i, list | dict) else i for i in each]
            for each in (ids, ends)
        )
    elif kinds == {int, str}:
        if all(type(id) is str for id in ids) and not {str(end) for end in ends} <= set(ids):
            ends = [
                ids[end] if type(end) is int and 0 <= end < len(ids) else end for end in ends
            ]  # D3's places
        elif len(set(map(str, ids))) == len(ids):
            ids, ends = ([id if id is None else str(id) for id in each] for each in (ids, ends))
    rows = rows_by_id("node-link JSON", ids, ends, directed, _place, declare=not nodes)
    rows.nodes, rows.edges = columns_of(nodes), columns_of(edges)
    if "weight" not in rows.edges and "multigraph" not in document:  # not NetworkX's, so D3's
        if rows.edges.get("value", np.empty(0, object)).dtype.kind in "if":
            rows.edges["weight"] = rows.edges.pop("value")
            rows.notes.append("Took each edge's 'value' as its weight.")
    return rows


def _load(data: bytes) -> Any:
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {error.lineno}: the JSON is damaged or cut short ({error.msg})"
        ) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"the JSON cannot be read: {error}") from None


def _records(document: dict[str, Any], key: str) -> _Records:
    records = document.get(key, [])
    if not isinstance(records, list) or not set(map(type, records)) <= {dict}:
        raise InputError(f'"{key}" must be a list of objects')
    return records


def _place(kind: str, row: int) -> str:
    return f"{kind} {row + 1:,} of the list"
