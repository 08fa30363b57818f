"""Dialogues of the user's own, in CSV, TSV or JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

from emotion_models.errors import InputError
from emotion_models.labelled_files import Row, format_of, label_name, read_rows, stream_lines
from emotion_models.text import comparison_key
from emotion_training.corpora.example import Dialogue
from emotion_training.corpora.subtitles import Wanted

_REPLY_COLUMN = re.compile(r"reply(_\d+)?")
_TURN_LIST = re.compile(r'"turns"\s*:\s*\[')
_ID_COLUMNS = ("dialogue", "dialogue_id", "conversation", "conversation_id")
_SPEAKER_COLUMNS = ("speaker", "role", "sender")
_USER_NAMES, _BOT_NAMES = ("user", "customer"), ("bot", "assistant", "agent")


def read_dialogues(path: Path, columns: Mapping[str, str], wanted: Wanted) -> Iterator[Dialogue]:
    """A list of turns on each line, a message and its reply in each row, or a turn in each row."""
    return (dialogue for name, dialogue in _named_dialogues(path, columns) if wanted(comparison_key(name)))


def _named_dialogues(path: Path, columns: Mapping[str, str]) -> Iterator[tuple[str, Dialogue]]:
    """The name decides the split. It is a whole dialogue's every word, since most of a bot's dialogues open alike."""
    lines = (line for _, line in stream_lines(path) if line.strip())
    if format_of(path) == ".jsonl" and _TURN_LIST.search(next(lines, "")):
        return ((" ".join(one.turns), one) for one in _turn_lists(path))
    rows = read_rows(path, columns)
    names = {name for row in rows for name in row.cells}
    id_column = next((name for name in _ID_COLUMNS if name in names), None)
    if not rows or any(map(_REPLY_COLUMN.fullmatch, names)):
        return (
            ((id_column and row.cells.get(id_column, "").strip()) or one.turns[0], one)
            for row in rows
            for one in _pair_row(row)
        )
    if id_column:
        dialogues: dict[str, list[Row]] = {}
        for row in rows:
            if not (name := row.cells.get(id_column, "").strip()):
                raise InputError(f"{row.place}: '{id_column}' is empty.")
            dialogues.setdefault(name, []).append(row)
        speaker_column = next((name for name in _SPEAKER_COLUMNS if name in names), None)
        whole = (_turn_rows(group, speaker_column) for group in dialogues.values())
        return ((" ".join(one.turns), one) for one in whole)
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
            yield Dialogue([turn.strip() for turn in turns])


def _pair_row(row: Row) -> Iterator[Dialogue]:
    if not (text := row.cells["text"].strip()):
        raise InputError(f"{row.place}: the text is empty.")
    earlier = [turn for name in ("earlier_text", "earlier_reply") if (turn := row.cells.get(name, "").strip())]
    for name, reply in row.cells.items():
        if _REPLY_COLUMN.fullmatch(name):
            yield Dialogue([*earlier, text, reply.strip()], replies={len(earlier) + 1})


def _turn_rows(rows: list[Row], speaker_column: str | None) -> Dialogue:
    """With a speaker column, a speaker's consecutive rows are one turn, and only the bot's turns are replies."""
    if not speaker_column:
        return Dialogue([row.cells["text"].strip() for row in rows])
    turns = [(is_bot, _joined(group)) for is_bot, group in groupby(rows, lambda row: _is_bot(row, speaker_column))]
    return Dialogue([text for _, text in turns], replies={at for at, (is_bot, _) in enumerate(turns) if is_bot})


def _joined(rows: Iterable[Row]) -> str:
    return " ".join(text for row in rows if (text := row.cells["text"].strip()))


def _is_bot(row: Row, column: str) -> bool:
    if (speaker := label_name(row.cells.get(column, ""))) not in _USER_NAMES + _BOT_NAMES:
        raise InputError(f"{row.place}: the {column} must be one of {', '.join(_USER_NAMES + _BOT_NAMES)}.")
    return speaker in _BOT_NAMES
