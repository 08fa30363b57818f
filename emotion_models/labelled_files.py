"""Reads tables of text (CSV, TSV, JSON Lines) as people save them, and names the line of anything unreadable."""

import csv
import io
import json
import lzma
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from emotion_models.errors import InputError

DELIMITERS = ",\t;|"
TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl")
MAX_FILE_BYTES = 1_000_000_000
MAX_LINE_BYTES = 10_000_000
# Other names under which people head a column.
_COLUMN_NAMES = {"dialogue_act": "act", "message": "text", "utterance": "text", "sentence": "text"}

csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))


@dataclass(frozen=True)
class Row:
    """`cells` has lower-case column names; `place` names the file and line, for messages."""

    cells: dict[str, str]
    place: str


def read_text(path: Path) -> str:
    """The contents of a UTF-8 file, which may be compressed as .xz."""
    try:
        with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of 1 GB: split it.")
    return decode(content, str(path))


def stream_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines of a UTF-8 file of any size, which may be compressed as .xz."""
    number = 0
    try:
        # Latin-1 keeps every byte, so that lines can be told apart before a bad one is named.
        with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="latin-1") as file:
            while line := file.readline(MAX_LINE_BYTES):
                number += 1
                if len(line) == MAX_LINE_BYTES:
                    raise InputError(f"{path}, line {number}: this is longer than the limit of 10 MB.")
                yield number, decode(line.encode("latin-1"), str(path), number)
    except (OSError, EOFError, lzma.LZMAError) as error:
        place = f"{path} after line {number}" if number else path
        raise InputError(f"Cannot read {place}: {getattr(error, 'strerror', None) or error}.") from error


def decode(content: bytes, name: str, first_line: int = 1) -> str:
    try:
        # A NUL is valid UTF-8, but here it means UTF-16 or a binary file.
        return content.replace(b"\0", b"\xff").decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + content.count(b"\n", 0, error.start)
        raise InputError(f"{name}, line {line}: this is not UTF-8 text; save the file as UTF-8.") from error


def format_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".xz")).suffix


def read_rows(path: Path, columns: Mapping[str, str] | None = None) -> list[Row]:
    """Every row that is not blank. There must be a `text` column. `columns` maps our names to the file's own."""
    if format_of(path) not in TABLE_SUFFIXES:
        raise InputError(f"{path}: expected a file ending in {', '.join(TABLE_SUFFIXES)}.")
    lines = list(io.StringIO(read_text(path), newline=""))
    theirs = {ours: _column_names([name])[0] for ours, name in (columns or {}).items()}
    rows = (_json_rows if format_of(path) == ".jsonl" else _table_rows)(lines, path, theirs.get("text", "text"))
    return [_renamed(row, theirs) for row in rows]


def label_name(cell: str) -> str:
    return cell.strip().lower()


def _column_names(header: Sequence[str]) -> list[str]:
    names = ["_".join(cell.lower().replace("-", " ").split()) for cell in header]
    return [name if _COLUMN_NAMES.get(name) in names else _COLUMN_NAMES.get(name, name) for name in names]


def _renamed(row: Row, columns: Mapping[str, str]) -> Row:
    if missing := set(columns.values()) - set(row.cells):
        raise InputError(f"{row.place}: there is no column named '{missing.pop()}'.")
    return Row(row.cells | {ours: row.cells[theirs] for ours, theirs in columns.items()}, row.place)


def _json_rows(lines: Sequence[str], path: Path, text: str) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{place}: expected one JSON object on each line.") from error
        cells = dict(zip(_column_names(list(record)), record.values(), strict=True)) if isinstance(record, dict) else {}
        if not isinstance(cells.get(text), str):
            raise InputError(f'{place}: expected an object with a "{text}" string.')
        yield Row({name: _json_cell(value) for name, value in cells.items()}, place)


def _json_cell(value: object) -> str:
    if isinstance(value, dict) and "name" in value:  # As `rasa-emotion tag` writes a label.
        value = value["name"]
    return "" if value is None else str(value)


def _find_header(lines: Sequence[str], path: Path, text: str) -> tuple[int, str, list[str]]:
    """The header's line number, delimiter and column names. Titles and Excel's `sep=` line may stand above it."""
    for number, line in enumerate(lines[:20], 1):
        splits = {
            mark: _column_names(next(csv.reader([line], delimiter=mark, skipinitialspace=True), []))
            for mark in DELIMITERS
        }
        for delimiter, names in splits.items():
            if text in names:
                if repeated := [name for name in names if name and names.count(name) > 1]:
                    raise InputError(f"{path}, line {number}: the header has two columns named '{repeated[0]}'.")
                return number, delimiter, names
    raise InputError(f"{path}, line 1: expected a header row with a column named '{text}'.")


def _table_rows(lines: Sequence[str], path: Path, text: str) -> Iterator[Row]:
    header_line, delimiter, names = _find_header(lines, path, text)
    for number, cells in _records(lines, header_line, delimiter, path):
        place = f"{path}, line {number}"
        if not any(cell.strip() for cell in cells) or _column_names(cells) == names:
            continue
        if any(cell.strip() for cell in cells[len(names) :]):
            raise InputError(
                f"{place}: {len(cells)} cells under a header of {len(names)}; "
                f"put double quotes round a text that holds {delimiter!r}."
            )
        yield Row(dict.fromkeys(names, "") | dict(zip(names, cells, strict=False)), place)


def _records(lines: Sequence[str], start: int, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """The cells of each record after line `start`, with the line on which it begins."""
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells, length = next(reader), reader.line_num
        except csv.Error as error:
            if delimiter != "\t":
                raise InputError(f"{path}, line {start + 1}: a double quote is unclosed or misplaced.") from error
            # Spreadsheets quote the cells of a TSV file, but scripts leave quotes as ordinary characters.
            cells, length = lines[start].rstrip("\r\n").split("\t"), 1
        yield start + 1, cells
        start += length
