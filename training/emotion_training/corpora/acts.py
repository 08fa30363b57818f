"""Corpora labelled with dialogue acts: Switchboard (SwDA) and NPS Chat."""

import csv
import io
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from emotion_models.labelled_files import decode
from emotion_training.corpora.example import Example, Split, locate

SWDA_ACTS = {
    **dict.fromkeys(("sd", "sv"), "statement"),
    **dict.fromkeys(("qy", "qw", "qo", "qh", "qrr"), "question"),
    "ba": "appreciation",
    "fp": "opening",
    "fc": "closing",
    "ft": "thanking",
}
NPS_ACTS = {
    "Greet": "opening",
    "Bye": "closing",
    "ynQuestion": "question",
    "whQuestion": "question",
    "Statement": "statement",
}
# Noises, transcribers' comments, the letter that opens a {F filler}, and the marks of repairs and overlaps.
_SWDA_MARKUP = re.compile(r"<+[^>]*>+|\*\[\[.*?\]\]|\*.*$|\{[A-Z] |[\[\]{}+/#()]|--|(?<!\w)-(?!\w)")


def swda_act(tag: str, text: str) -> str | None:
    """The act for a SwDA tag. Suffixes such as the declarative `^d` do not change it."""
    act = SWDA_ACTS.get(re.split(r"[\^(,;@*]", tag.strip())[0])
    return "thanking" if act == "closing" and "thank" in text.lower() else act


def swda(data: Path, split: Split) -> Iterator[Example]:
    """Conversations whose number ends in 0 are the dev split and those ending in 1 or 2 the test split."""
    for name, content in _files(locate(data, "acts/swda/swda", "acts/swda/swda.tar"), ".utt.csv"):
        records = list(csv.DictReader(io.StringIO(decode(content, name), newline="")))
        conversation = records[0]["conversation_no"]
        if {"0": "dev", "1": "test", "2": "test"}.get(conversation[-1], "train") != split:
            continue
        for tag, text in _joined_utterances(records):
            text = re.sub(r" ([,.?!])", r"\1", " ".join(text.split())).lstrip(",. ")
            if text and (act := swda_act(tag, text)):
                yield Example(text, {"act": act}, group=conversation)


def _joined_utterances(records: list[dict[str, str]]) -> list[list[str]]:
    """[tag, text] pairs. A row tagged `+` goes on with its speaker's interrupted utterance."""
    utterances = []
    latest: dict[str, list[str]] = {}
    for record in records:
        text = _SWDA_MARKUP.sub(" ", record["text"])
        if record["act_tag"].startswith("+") and record["caller"] in latest:
            latest[record["caller"]][1] += f" {text}"
        else:
            latest[record["caller"]] = [record["act_tag"], text]
            utterances.append(latest[record["caller"]])
    return utterances


def nps_chat(data: Path, split: Split) -> Iterator[Example]:
    """Greetings, goodbyes, questions and statements as they were typed, all for testing."""
    if split == "test":
        for _, content in _files(locate(data, "acts/nps_chat/nps_chat", "acts/nps_chat/nps_chat.tar"), ".xml"):
            for post in ElementTree.fromstring(content).iter("Post"):
                if post.attrib["class"] in NPS_ACTS:
                    yield Example((post.text or "").strip(), {"act": NPS_ACTS[post.attrib["class"]]})


def _files(path: Path, suffix: str) -> list[tuple[str, bytes]]:
    """Name and contents of the matching files in a folder or a tar archive."""
    if path.is_dir():
        return [(str(file), file.read_bytes()) for file in sorted(path.rglob(f"*{suffix}"))]
    with tarfile.open(path) as archive:
        members = ((member.name, archive.extractfile(member)) for member in archive if member.name.endswith(suffix))
        return sorted((name, file.read()) for name, file in members if file)
