"""Dialogue corpora, as messages with their replies."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from emotion_models.labelled_files import read_text
from emotion_training.corpora.example import Example, Split, locate, split_by_hash
from emotion_training.corpora.requests import act_by_form


def self_dialogue(data: Path, split: Split) -> Iterator[Example]:
    for line in read_text(locate(data, "dialogue/self-dialogue/dialogues.jsonl")).strip().split("\n"):
        turns = json.loads(line)["turns"]
        if split_by_hash(" ".join(turns), has_test=True) == split:
            for text, reply in pairwise(turn.strip() for turn in turns):
                if "[" not in text + reply:  # A placeholder or an aside.
                    yield Example(text, {"language": "english"} | _act(text), reply=reply)


def _act(text: str) -> dict[str, str]:
    """Small talk is full of greetings and praise, which only a reader could tell from questions and statements."""
    social = re.search(
        r"how are|how's|meet|thank|bye|talk|chat|^(hi|hey|hello|that|sounds|good|nice|wow|oh)", text, re.I
    )
    return {} if social or len(text.split()) < 4 else act_by_form(text, punctuated=True)
