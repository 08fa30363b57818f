"""What every corpus reader gives, and the helpers that they share."""

import csv
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from emotion_models.errors import InputError
from emotion_models.labelled_files import read_text
from emotion_models.text import comparison_key

Split = Literal["train", "dev", "test"]

# What may be assumed of a corpus of harmless English.
HARMLESS = {"risk": "none", "language": "english"}
_ARCHIVE_FAULTS = (EOFError, lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile)
_FAULTS = (*_ARCHIVE_FAULTS, OSError, SyntaxError, ValueError, LookupError, TypeError)


@dataclass(frozen=True)
class Example:
    """`labels` maps a task (act, emotion, risk, language) to its label, for the tasks where that is known."""

    text: str
    labels: dict[str, str] = field(default_factory=dict)
    more_emotions: tuple[str, ...] = ()
    group: str = ""  # the conversation, where folds must keep conversations whole
    reply: str = ""
    earlier: tuple[str, ...] = ()  # the turns before `text`, oldest first
    place: str = field(default="", compare=False)  # the file and line, for messages


class Dialogue(NamedTuple):
    """No pair spans an empty turn."""

    turns: list[str]
    replies: set[int] | None = None  # the turns to learn; by default, all


def locate(data: Path, *names: str) -> Path:
    """The first of `names` that is in the data folder, as it is or compressed."""
    for name in names:
        for path in (data / name, data / f"{name}.xz"):
            if path.exists():
                return path
    raise InputError(f"{data / names[0]} is missing: docs/training.md says where to get it.")


@contextmanager
def unreadable_as_error(place: object) -> Iterator[None]:
    """Names the file, or the place in it, when it turns out to be cut short or malformed."""
    try:
        yield
    except InputError:
        raise
    except _FAULTS as error:
        raise InputError(f"{place} is missing, cut short or malformed ({error}).") from error


def csv_records(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(read_text(path), newline="")))


def split_by_hash(text: str, *, has_test: bool) -> Split:
    """A tenth each for dev and, if wanted, test. Hashing keeps every copy of a text on the same side."""
    tenth = zlib.crc32(comparison_key(text).encode(errors="replace")) % 10
    return "dev" if tenth == 0 else "test" if tenth == 1 and has_test else "train"
