"""Adds entries to YAML text and touches nothing else, so comments, order, quotes and indentation all stay."""

import json
import textwrap
from collections.abc import Sequence
from typing import Any

import yaml

Key = str | int


def load(text: str) -> Any:
    """Every scalar stays a string, since PyYAML would read an intent called `no` as false, which Rasa does not."""
    return _plain(yaml.compose(text, yaml.BaseLoader))


def append(text: str, path: Sequence[Key], snippet: str, *, at_start: bool = False) -> str:
    """Add the entries of a block-style `snippet` to the list or mapping at `path`, which is made if it is absent.

    Raises ValueError rather than return a text that means anything else.
    """
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = text.replace("\r\n", "\n")
    edited = _append(lines if lines.endswith("\n") or not lines else lines + "\n", list(path), snippet, at_start)
    if load(edited) != _expected(load(text), list(path), load(snippet), at_start):
        raise ValueError("it uses YAML anchors or a layout that cannot be edited safely")
    return edited.replace("\n", newline)


def _append(text: str, path: list[Key], snippet: str, at_start: bool) -> str:
    key_node, node = None, yaml.compose(text, yaml.BaseLoader)
    inside_flow = False
    while path and (child := _child(node, path[0])):
        inside_flow, (key_node, node) = getattr(node, "flow_style", False), child
        path.pop(0)
    for key in reversed(path):
        snippet = f"{key}:\n{textwrap.indent(snippet, '  ')}"
    if isinstance(node, yaml.CollectionNode) and node.value:
        return _extend(text, node, snippet, at_start and not path)
    if node is not None and _plain(node):
        raise ValueError("a list or mapping was expected where there is a single value")
    if node is None:
        return text + snippet
    # The value is null, [] or {}, and the snippet takes its place.
    before, after = text[: node.start_mark.index].rstrip(" "), text[node.end_mark.index :]
    if inside_flow:
        return f"{before} {_flow(snippet)}{after}"
    if key_node is None:
        return before + after + snippet
    rest_of_line, _, rest = after.partition("\n")
    return f"{before}{rest_of_line}\n{textwrap.indent(snippet, ' ' * (key_node.start_mark.column + 2))}{rest}"


def _extend(text: str, node: yaml.CollectionNode, snippet: str, at_start: bool) -> str:
    if node.flow_style:
        entries = _flow(snippet)[1:-1]
        at = node.start_mark.index + 1 if at_start else _last_leaf(node.value[-1]).end_mark.index
        return text[:at] + (f"{entries}, " if at_start else f", {entries}") + text[at:]
    first = node.value[0][0] if isinstance(node, yaml.MappingNode) else None
    # A list that is not indented under its key starts, for PyYAML, just past its first dash.
    start = first.start_mark.index if first else text.rindex("-", 0, node.start_mark.index + 1)
    line_start = text.rfind("\n", 0, start) + 1
    end = len(text[: _last_leaf(node).end_mark.index].rstrip())
    at = line_start if at_start else text.index("\n", end) + 1
    return text[:at] + textwrap.indent(snippet, " " * (start - line_start)) + text[at:]


def _flow(snippet: str) -> str:
    return json.dumps(yaml.safe_load(snippet))


def _last_leaf(node: Any) -> Any:
    """A block collection's own end lies past any comments that follow it, so its last scalar marks the place."""
    if isinstance(node, tuple):
        return _last_leaf(node[1])
    return _last_leaf(node.value[-1]) if isinstance(node, yaml.CollectionNode) and not node.flow_style else node


def _child(node: Any, key: Key) -> tuple[Any, Any] | None:
    if isinstance(node, yaml.SequenceNode) and isinstance(key, int):
        return None, node.value[key]
    return (
        next((pair for pair in node.value if pair[0].value == key), None)
        if isinstance(node, yaml.MappingNode)
        else None
    )


def _plain(node: Any) -> Any:
    if isinstance(node, yaml.MappingNode):
        return {str(key.value): _plain(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item) for item in node.value]
    return None if node is None or (not node.style and node.value in ("", "~", "null", "Null", "NULL")) else node.value


def _expected(data: Any, path: list[Key], entries: Any, at_start: bool) -> Any:
    if not path:
        if isinstance(entries, dict):
            return {**(data or {}), **entries}
        return [*entries, *(data or [])] if at_start else [*(data or []), *entries]
    data = data or {}
    data[path[0]] = _expected(
        data[int(path[0])] if isinstance(data, list) else data.get(path[0]), path[1:], entries, at_start
    )
    return data
