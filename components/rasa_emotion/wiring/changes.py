"""Edits held in memory, to be shown as a diff and then written all together or not at all."""

import difflib
import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from emotion_models import InputError
from emotion_models.labelled_files import decode
from rasa_emotion.wiring import yaml_edit


class Changes:
    def __init__(self) -> None:
        self._before: dict[Path, str] = {}
        self._after: dict[Path, str] = {}

    def data(self, path: Path) -> dict[str, Any]:
        """The file's contents with the edits so far. A missing file is empty."""
        try:
            data = yaml_edit.load(self._text(path)) or {}
        except (yaml.YAMLError, RecursionError) as error:
            raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
        if not isinstance(data, dict):
            raise InputError(f"{path} should hold a YAML mapping.")
        return data

    def append(self, path: Path, keys: Sequence[yaml_edit.Key], snippet: str, *, at_start: bool = False) -> None:
        self.data(path)
        try:
            self._after[path] = yaml_edit.append(self._text(path), keys, snippet, at_start=at_start)
        except (ValueError, TypeError, AttributeError, yaml.YAMLError) as error:
            where = ".".join(map(str, keys))
            raise InputError(
                f"Cannot add to '{where}' in {path}, so nothing was changed. "
                f"Write it as a plain block with no anchors, or add this by hand:\n\n{snippet}"
            ) from error

    def diff(self, root: Path) -> str:
        lines: list[str] = []
        for path, after in self._changed().items():
            name = os.path.relpath(path, root)
            lines += difflib.unified_diff(
                self._before[path].splitlines(), after.splitlines(), f"a/{name}", f"b/{name}", lineterm=""
            )
        return "".join(f"{line}\n" for line in lines)

    def write(self) -> None:
        write_all(self._changed())

    def _changed(self) -> dict[Path, str]:
        return {path: text for path, text in self._after.items() if text != self._before[path]}

    def _text(self, path: Path) -> str:
        if path not in self._after:
            self._before[path] = self._after[path] = decode(path.read_bytes(), str(path)) if path.exists() else ""
        return self._after[path]


def write_all(texts: Mapping[Path, str]) -> None:
    """Write every file or none. Links, permissions and byte-order marks are kept."""
    staged: dict[Path, Path] = {}
    replaced: dict[Path, bytes | None] = {}
    try:
        for link, text in texts.items():
            path = link.resolve()
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path] = Path(tempfile.mkdtemp(prefix=".rasa-emotion-", dir=path.parent), path.name)
            has_mark = path.exists() and path.read_bytes().startswith(b"\xef\xbb\xbf")
            staged[path].write_bytes(text.encode("utf-8-sig" if has_mark else "utf-8"))
            if path.exists():
                shutil.copymode(path, staged[path])
        for path, new in staged.items():
            original = path.read_bytes() if path.exists() else None
            new.replace(path)
            replaced[path] = original
    except BaseException:
        for path, original in replaced.items():
            if original is None:
                path.unlink()
            else:
                path.write_bytes(original)
        raise
    finally:
        for new in staged.values():
            shutil.rmtree(new.parent)
