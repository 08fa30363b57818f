"""Dialogue corpora, as messages with their replies."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from emotion_models.labelled_files import read_text
from emotion_training.corpora.example import Example, Split, csv_records, locate, split_by_hash
from emotion_training.corpora.requests import act_by_form


def accentor(data: Path, split: Split) -> Iterator[Example]:
    """A user's turn with a remark that people approved as the start of the system's answer."""
    for line in read_text(locate(data, "dialogue/accentor/accentor-sgd-good.jsonl")).strip().split("\n"):
        dialogue = json.loads(line)
        if dialogue["split"] == split:
            for turn, answer in pairwise(dialogue["turns"]):
                for remark in answer.get("beginning", []):
                    yield Example(turn["utterance"], reply=remark["candidate"].strip())


def self_dialogue(data: Path, split: Split) -> Iterator[Example]:
    lines = read_text(locate(data, "dialogue/self-dialogue/dialogues.jsonl")).strip().split("\n")
    return _exchanges((json.loads(line)["turns"] for line in lines), split)


def synthetic_persona_chat(data: Path, split: Split) -> Iterator[Example]:
    files = sorted(locate(data, "dialogue/synthetic-persona-chat").glob("Synthetic-Persona-Chat_*"))
    conversations = (record["Best Generated Conversation"] for path in files for record in csv_records(path))
    return _exchanges((re.findall(r"^User \d: *(.+)", text, re.MULTILINE) for text in conversations), split)


def _exchanges(dialogues: Iterable[list[str]], split: Split) -> Iterator[Example]:
    for turns in dialogues:
        if split_by_hash(" ".join(turns), has_test=True) == split:
            for text, reply in pairwise(turn.strip() for turn in turns):
                if "[" not in text + reply:  # A placeholder for a name.
                    yield Example(text, {"language": "english"} | _act(text), reply=reply)


def _act(text: str) -> dict[str, str]:
    """Small talk is full of greetings and praise, which only a reader could tell from questions and statements."""
    social = re.search(
        r"how are|how's|meet|thank|bye|talk|chat|^(hi|hey|hello|that|sounds|good|nice|wow|oh)", text, re.I
    )
    return {} if social or len(text.split()) < 4 else act_by_form(text, punctuated=True)
