"""Input and output of `tag` and `reply`: messages in, a table or JSON Lines out."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from emotion_models.labelled_files import TABLE_SUFFIXES, decode, format_of, read_rows, read_text

Record = dict[str, Any]
Process = Callable[[Sequence[str]], Iterable[Record]]
SHOWN_CHARACTERS = 200


def run_over_messages(
    options: argparse.Namespace, process: Process, batch_size: int, cells: Callable[[Record], dict[str, str]]
) -> None:
    """`process` gives a record for each message of a batch, and `cells` a record's columns in the table."""
    records = (record for batch in _batches(options, batch_size) for record in process(batch))
    if options.json or not sys.stdout.isatty():
        for record in records:
            print(json.dumps(record), flush=True)
    else:
        _print_table([cells(record) for record in records])


def _batches(options: argparse.Namespace, size: int) -> Iterator[Sequence[str]]:
    if not options.texts and not options.file and not sys.stdin.buffer.seekable():
        if sys.stdin.isatty():
            print("Type one message a line, then Ctrl-D.", file=sys.stderr)
        # A pipe is answered line by line, since its writer may be waiting for the answer.
        lines = (decode(line, "standard input", number) for number, line in enumerate(sys.stdin.buffer, 1))
        yield from ([text] for line in lines for text in _lines(line))
        return
    texts = options.texts or (
        _read_file(options.file) if options.file else _lines(decode(sys.stdin.buffer.read(), "standard input"))
    )
    show_progress = len(texts) > 4 * size and sys.stderr.isatty()
    for start in range(0, len(texts), size):
        yield texts[start : start + size]
        if show_progress:
            done = min(start + size, len(texts))
            print(f"\r{done}/{len(texts)}", end="\n" if done == len(texts) else "", file=sys.stderr)


def _read_file(path: Path) -> list[str]:
    return (
        [row.cells["text"] for row in read_rows(path)] if format_of(path) in TABLE_SUFFIXES else _lines(read_text(path))
    )


def _lines(content: str) -> list[str]:
    return [text for line in content.replace("\r", "\n").split("\n") if (text := line.strip())]


def _print_table(rows: Sequence[dict[str, str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*(rows[0] if rows else ()), box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(Text(_printable(cell)) for cell in row.values()))
    Console().print(table)


def _printable(text: str) -> str:
    """Without the control characters by which a message could drive the terminal."""
    shown = "".join(character if character.isprintable() else " " for character in text[:SHOWN_CHARACTERS])
    return shown + "…" * (len(text) > SHOWN_CHARACTERS)
