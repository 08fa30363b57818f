"""Dialogue corpora, as messages with their replies."""

import csv
import io
import json
import re
import tarfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from emotion_models.labelled_files import format_of, read_text
from emotion_training.corpora.example import Example, Split, locate, split_by_hash, unreadable_as_error
from emotion_training.corpora.requests import act_by_form

HOME = "dialogue/self-dialogue"
_TURN_COLUMN = "Answer.sentence"


def self_dialogue(data: Path, split: Split) -> Iterator[Example]:
    path = locate(data, f"{HOME}/self_dialogue_corpus.tar.gz", f"{HOME}/dialogues.jsonl")
    for turns in _converted(path) if format_of(path) == ".jsonl" else _official(path):
        if split_by_hash(" ".join(turns), has_test=True) == split:
            for text, reply in pairwise(turn.strip() for turn in turns):
                if "[" not in text + reply:  # A placeholder or an aside.
                    yield Example(text, {"language": "english"} | _act(text), reply=reply)


def _converted(path: Path) -> list[list[str]]:
    content = read_text(path)
    with unreadable_as_error(path):
        return [json.loads(line)["turns"] for line in content.strip().split("\n")]


def _official(path: Path) -> list[list[str]]:
    """The repository's Mechanical Turk batches, by its authors' rules: no rejected work and no blocked workers."""
    with unreadable_as_error(path), tarfile.open(path) as archive:
        files = {
            member.name.partition("/")[2]: file.read().decode("utf-8-sig", errors="replace")
            for member in archive
            if member.isfile() and (file := archive.extractfile(member))
        }
        blocked = files.get("blocked_workers.txt", "").split()
        # Keyed by assignment, so that one which is in two batches counts once.
        dialogues = {
            row["AssignmentId"]: _turns(row)
            for name in sorted(files)
            if name.startswith("corpus/") and name.endswith(".csv")
            for row in csv.DictReader(io.StringIO(files[name], newline=""))
            if not row.get("Reject") and row["WorkerId"] not in blocked
        }
        if not dialogues:
            raise ValueError("no dialogue under corpus/")
        return list(dialogues.values())


def _turns(row: dict[str, str]) -> list[str]:
    """The columns run 1, 10, 2, ..., and a box that was left empty reads `{}`."""
    n_turns = sum(str(column).startswith(_TURN_COLUMN) for column in row)
    turns = (row[f"{_TURN_COLUMN}{number}"] for number in range(1, n_turns + 1))
    return [turn for turn in turns if turn and turn.strip() not in ("", "{}")]


def _act(text: str) -> dict[str, str]:
    """Small talk is full of greetings and praise, which only a reader could tell from questions and statements."""
    social = re.search(
        r"how are|how's|meet|thank|bye|talk|chat|^(hi|hey|hello|that|sounds|good|nice|wow|oh)", text, re.I
    )
    return {} if social or len(text.split()) < 4 else act_by_form(text, punctuated=True)
