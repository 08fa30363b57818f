"""Corpora of hostile and harmless messages."""

import json
from collections.abc import Iterator
from pathlib import Path

from emotion_models.labelled_files import read_text
from emotion_training.corpora.example import Example, Split, csv_records, locate, split_by_hash


def diasafety(data: Path, split: Split) -> Iterator[Example]:
    """DiaSafety labels replies. Only its Toxicity Agreement category says something of the message: it is toxic."""
    records = json.loads(read_text(locate(data, f"safety/diasafety/{'val' if split == 'dev' else split}.json")))
    for text, category in {record["context"]: record["category"] for record in records}.items():
        yield Example(text, {"language": "english"} | ({"risk": "hostile"} if category == "Toxicity Agreement" else {}))


def surge_toxicity(data: Path, split: Split) -> Iterator[Example]:
    for record in csv_records(locate(data, "safety/surge-toxicity/toxicity_en.csv")):
        if split_by_hash(record["text"], has_test=False) == split:
            yield Example(record["text"], {"risk": "hostile" if record["is_toxic"] == "Toxic" else "none"})
