"""Dialogues of the user's own, in CSV, TSV or JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

from emotion_models.errors import InputError
from emotion_models.labelled_files import Row, format_of, label_name, read_rows, stream_lines
from emotion_training.corpora.example import Dialogue
from emotion_training.corpora.user_files import renamed

_REPLY_COLUMN = re.compile(r"reply(_\d+)?")
_ID_COLUMNS = ("dialogue", "dialogue_id", "conversation", "conversation_id")
_USER_NAMES, _BOT_NAMES = ("user", "customer"), ("bot", "assistant", "agent")


def read_dialogues(path: Path, columns: Mapping[str, str]) -> Iterator[Dialogue]:
    """A list of turns on each line, a message and its reply in each row, or a turn in each row."""
    if format_of(path) == ".jsonl" and '"turns"' in next((line for _, line in stream_lines(path) if line.strip()), ""):
        return _turn_lists(path)
    rows = [renamed(row, columns) for row in read_rows(path)]
    names = {name for row in rows for name in row.cells}
    if not rows or "reply" in names:
        return (dialogue for row in rows for dialogue in _pair_row(row))
    if id_column := next((name for name in _ID_COLUMNS if name in names), None):
        dialogues: dict[str, list[Row]] = {}
        for row in rows:
            if not (name := row.cells.get(id_column, "").strip()):
                raise InputError(f"{row.place}: '{id_column}' is empty.")
            dialogues.setdefault(name, []).append(row)
        return map(_turn_rows, dialogues.values())
    raise InputError(f"{path}: expected a `reply` column, or a `dialogue` column that groups the turns.")


def _turn_lists(path: Path) -> Iterator[Dialogue]:
    for number, line in stream_lines(path):
        if line.strip():
            try:
                turns = json.loads(line)["turns"]
            except (ValueError, LookupError, TypeError, RecursionError):
                turns = None
            if not isinstance(turns, list) or not all(isinstance(turn, str) for turn in turns):
                raise InputError(f'{path}, line {number}: expected an object with a list of strings under "turns".')
            yield Dialogue([turn.strip() for turn in turns] or [""])


def _pair_row(row: Row) -> Iterator[Dialogue]:
    if not (text := row.cells["text"].strip()):
        raise InputError(f"{row.place}: the text is empty.")
    earlier = [turn for name in ("earlier_text", "earlier_reply") if (turn := row.cells.get(name, "").strip())]
    for name, reply in row.cells.items():
        if _REPLY_COLUMN.fullmatch(name):
            yield Dialogue([*earlier, text, reply.strip()], replies={len(earlier) + 1})


def _turn_rows(rows: list[Row]) -> Dialogue:
    """With a `speaker` column, a speaker's consecutive rows are one turn, and only the bot's turns are replies."""
    if not any("speaker" in row.cells for row in rows):
        return Dialogue([row.cells["text"].strip() for row in rows])
    turns = [(is_bot, _joined(group)) for is_bot, group in groupby(rows, _is_bot)]
    return Dialogue([text for _, text in turns], replies={at for at, (is_bot, _) in enumerate(turns) if is_bot})


def _joined(rows: Iterable[Row]) -> str:
    return " ".join(row.cells["text"].strip() for row in rows)


def _is_bot(row: Row) -> bool:
    if (speaker := label_name(row.cells.get("speaker", ""))) not in _USER_NAMES + _BOT_NAMES:
        raise InputError(f"{row.place}: the speaker must be one of {', '.join(_USER_NAMES + _BOT_NAMES)}.")
    return speaker in _BOT_NAMES
