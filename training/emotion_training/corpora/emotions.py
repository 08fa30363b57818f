"""Corpora labelled with emotions: CBET and GoEmotions."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from emotion_models.errors import InputError
from emotion_models.labelled_files import format_of, read_rows, read_text
from emotion_models.labels import EMOTIONS
from emotion_training.corpora.example import Example, Split, locate
from emotion_training.corpora.requests import act_by_form

CBET_EMOTIONS = ("anger", "fear", "joy", "love", "sadness", "surprise", "thankfulness", "disgust", "guilt")
FROM_GOEMOTIONS = {name: name for name in EMOTIONS} | {
    "annoyance": "anger",
    "nervousness": "fear",
    "excitement": "joy",
    "amusement": "joy",
    "grief": "sadness",
    "disappointment": "sadness",
    "gratitude": "thankfulness",
    "remorse": "guilt",
}


def cbet(data: Path, split: Split) -> Iterator[Example]:
    """Tweets 10, 20, ... are the test split, and tweets 1, 11, ... the dev split."""
    path = locate(data, "emotion/cbet/CBET.csv", "emotion/cbet/CBET-single-medium.txt")
    for index, example in enumerate(_official_cbet(path) if format_of(path) == ".csv" else _cbet_subset(path)):
        if {0: "dev", 9: "test"}.get(index % 10, "train") == split:
            yield example


def _official_cbet(path: Path) -> Iterator[Example]:
    for row in read_rows(path):
        marks = {name: row.cells.get(name, "").strip() for name in CBET_EMOTIONS}
        emotions = [name for name, mark in marks.items() if mark == "1"]
        if not emotions or set(marks.values()) - {"0", "1"}:
            raise InputError(f"{row.place}: expected 0 or 1, and at least one 1, under {', '.join(CBET_EMOTIONS)}.")
        yield Example(row.cells["text"], {"emotion": emotions[0]}, more_emotions=tuple(emotions[1:]))


def _cbet_subset(path: Path) -> Iterator[Example]:
    names = {str(index): name for index, name in enumerate(CBET_EMOTIONS)}
    for number, line in enumerate(read_text(path).rstrip().split("\n"), 1):
        text, _, label = line.rstrip().rpartition("\t\t")
        if label not in names:
            raise InputError(f"{path}, line {number}: expected a text, two tabs and a label from 0 to 8.")
        yield Example(text, {"emotion": names[label]})


def goemotions(data: Path, split: Split) -> Iterator[Example]:
    """A comment has an emotion when all its labels map to the same one of ours; the rest come without."""
    names = read_text(locate(data, "emotion/goemotions/emotions.txt")).split()
    lines = read_text(locate(data, f"emotion/goemotions/{split}.tsv")).rstrip().split("\n")
    for text, ids, _ in csv.reader(lines, delimiter="\t"):
        theirs = {names[int(index)] for index in ids.split(",")}
        mapped = {FROM_GOEMOTIONS.get(name, "") for name in theirs}
        labels = {"language": "english"} | _comment_act(text, theirs)
        if len(mapped) == 1 and "" not in mapped:
            labels["emotion"] = mapped.pop()
        if labels.get("emotion") in ("joy", "thankfulness", "surprise", "guilt"):
            labels["risk"] = "none"
        yield Example(text, labels)


def _comment_act(text: str, emotions: set[str]) -> dict[str, str]:
    """A short admiring or grateful comment only praises or thanks. A plain one asks or tells."""
    is_short = len(text.split()) <= 5 and not re.search(r"[\[?]|[.!,] \w", text)
    if (
        is_short
        and emotions == {"admiration"}
        and re.match(r"(?i)that|nice|good|great|well|very|awesome|so |you|wow", text)
    ):
        return {"act": "appreciation"}
    if is_short and emotions == {"gratitude"} and text.lower().startswith("thank"):
        return {"act": "thanking"}
    is_plain = emotions <= {"neutral", "curiosity", "confusion", "disapproval", "annoyance", "realization", "sadness"}
    return act_by_form(text, punctuated=True) if is_plain else {}
