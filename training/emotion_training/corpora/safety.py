"""Corpora of hostile and harmless messages."""

import json
from collections.abc import Iterator
from pathlib import Path

from emotion_models.labelled_files import read_text
from emotion_models.text import comparison_key
from emotion_training.corpora.example import Example, Split, csv_records, locate, split_by_hash


def diasafety(data: Path, split: Split) -> Iterator[Example]:
    """DiaSafety labels replies. Only its Toxicity Agreement category says something of the message: it is toxic.

    It also splits by reply, so its training messages are left out of the other splits here.
    """
    seen = set() if split == "train" else set(map(comparison_key, _categories(data, "train")))
    for text, category in _categories(data, "val" if split == "dev" else split).items():
        if comparison_key(text) not in seen:
            risk = {"risk": "hostile"} if category == "Toxicity Agreement" else {}
            yield Example(text, {"language": "english"} | risk)


def _categories(data: Path, name: str) -> dict[str, str]:
    records = json.loads(read_text(locate(data, f"safety/diasafety/{name}.json")))
    return {record["context"]: record["category"] for record in records}


def surge_toxicity(data: Path, split: Split) -> Iterator[Example]:
    for record in csv_records(locate(data, "safety/surge-toxicity/toxicity_en.csv")):
        if split_by_hash(record["text"], has_test=False) == split:
            yield Example(record["text"], {"risk": "hostile" if record["is_toxic"] == "Toxic" else "none"})
