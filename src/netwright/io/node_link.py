"""Node-link JSON, as NetworkX and D3 write it."""

import json
from typing import Any

from netwright.core.attributes import columns_of
from netwright.core.convert import END_NAMES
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
    is_from_to = bool(edges) and "from" in edges[0] and "source" not in edges[0]
    ends = [edge.pop(end, None) for edge in edges for end in END_NAMES[is_from_to]]
    id_key = next((k for k in ("id", "name", "label") if nodes and k in nodes[0]), None)
    ids = [node.pop(id_key, None) for node in nodes] if id_key else list(range(len(nodes)))
    rows = rows_by_id("node-link JSON", *_alike(ids, ends), directed, _place, declare=not nodes)
    rows.nodes, rows.edges = columns_of(nodes), columns_of(edges)
    if "multigraph" not in document:  # not NetworkX's, so D3's
        rows.weigh_by_value()
    return rows


def _alike(ids: list[Any], ends: list[Any]) -> tuple[list[Any], list[Any]]:
    """Ids and ends in one type, so that they can be matched."""
    kinds = set(map(type, ends)) | set(map(type, ids))
    if kinds in ({int}, {str}):
        return ids, ends
    if set(map(type, ids)) == {str} and not set(map(str, ends)) <= set(ids):  # D3 counts places
        ends = [ids[end] if type(end) is int and 0 <= end < len(ids) else end for end in ends]
    return list(map(_text, ids)), list(map(_text, ends))


def _text(id: object) -> str | None:
    # NetworkX writes a tuple as a list.
    return None if id is None else str(tuple(id) if isinstance(id, list) else id)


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
