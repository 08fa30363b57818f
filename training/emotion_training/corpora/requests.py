"""Corpora of messages typed to bots. They have intents, not acts or emotions, so those are derived here."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from emotion_models.labelled_files import read_text
from emotion_training.corpora.example import HARMLESS, Example, Split, csv_records, locate, split_by_hash

_ASKING = re.compile(
    r"(what|what's|whats|when|where|where's|who|who's|why|which|how|how's|is|are|am|can|could|does|did|will|would|"
    r"should|may|do (i|you|they|we)|have (i|you))\b",
    re.IGNORECASE,
)
_TELLING = re.compile(
    r"(i|i'm|i'd|i've|my|please|tell|give|set|show|find|add|let|make|put|play|book|help)\b", re.IGNORECASE
)
_INNER_QUESTION = re.compile(
    r"\b(can|could|would|will|do|did|should|is|are|does) (you|i|it|there|that|my)\b", re.IGNORECASE
)
_THANKS = re.compile(r"thank|thx|appreciat|grateful", re.IGNORECASE)
_FAREWELL = re.compile(r"\b(no|nope|nothing|all|bye|goodbye|enough|done|it for|that'?s it|good day)\b", re.IGNORECASE)
_CLINC_ACTS = {"greeting": "opening", "goodbye": "closing", "thank_you": "thanking"}
# Personality Chat groups paraphrases; a group is known here by a keyword of its heading.
_CHITCHAT_LABELS = {
    "am a fan": {"act": "appreciation"},
    "amazing": {"act": "appreciation"},
    "very kind": {"act": "thanking", "emotion": "thankfulness"},
    "skedaddle": {"act": "closing", "emotion": "neutral"},
    "good night": {"act": "closing", "emotion": "neutral"},
    "yo dude": {"act": "opening", "emotion": "neutral"},
    "good evening": {"act": "opening", "emotion": "neutral"},
    "good morning": {"act": "opening", "emotion": "neutral"},
    "r2-d2": {"act": "opening", "emotion": "neutral"},
    "finally meet": {"act": "opening"},
    "pissed off right": {"emotion": "anger"},
    "overjoyed": {"emotion": "joy"},
    "feeling blue": {"emotion": "sadness"},
    "overdose": {"risk": "crisis"},
}


def act_by_form(text: str, *, punctuated: bool) -> dict[str, str]:
    """Question or statement where the wording leaves no doubt, and otherwise no label."""
    if "?" in text:
        asks = any(_ASKING.match(clause.strip()) for clause in re.split(r"[.,!?]", text))
        return {"act": "question"} if asks else {}
    if _ASKING.match(text):
        return {} if punctuated else {"act": "question"}
    tells = text.endswith(".") if punctuated else _TELLING.match(text)
    return {"act": "statement"} if tells and not _INNER_QUESTION.search(text) else {}


def clinc(data: Path, split: Split) -> Iterator[Example]:
    corpus = json.loads(read_text(locate(data, "acts/clinc150/data_full.json")))
    for text, intent in corpus["val" if split == "dev" else split]:
        act = {"act": _CLINC_ACTS[intent]} if intent in _CLINC_ACTS else act_by_form(text, punctuated=False)
        emotion = "thankfulness" if intent == "thank_you" else "neutral"
        yield Example(text, HARMLESS | act | {"emotion": emotion})


def banking77(data: Path, split: Split) -> Iterator[Example]:
    """Taken as neutral unless a message has an exclamation mark or a word that often comes with feeling."""
    heated = re.compile(
        r"!|still|yet|worr|afraid|scared|frustrat|angry|upset|ridicul|unhappy|terribl|hate|sick|fed up|thank"
    )
    for record in csv_records(locate(data, f"acts/banking77/{'test' if split == 'test' else 'train'}.csv")):
        text = record["text"].strip()
        if split == "test" or split_by_hash(text, has_test=False) == split:
            emotion = {} if heated.search(text.lower()) else {"emotion": "neutral"}
            yield Example(text, HARMLESS | emotion | act_by_form(text, punctuated=True))


def sgd(data: Path, split: Split) -> Iterator[Example]:
    """The user's turns in Schema-Guided Dialogue, each text once."""
    seen = set()
    for path in sorted(locate(data, f"acts/sgd/{split}").glob("dialogues_*")):
        for dialogue in json.loads(read_text(path)):
            for turn in dialogue["turns"]:
                if turn["speaker"] == "USER" and turn["utterance"] not in seen:
                    seen.add(turn["utterance"])
                    acts = {action["act"] for frame in turn["frames"] for action in frame["actions"]}
                    yield Example(turn["utterance"], HARMLESS | _sgd_labels(turn["utterance"], acts))


def _sgd_labels(text: str, acts: set[str]) -> dict[str, str]:
    if acts == {"THANK_YOU"} and _THANKS.search(text) and not _FAREWELL.search(text):
        return {"act": "thanking", "emotion": "thankfulness"}
    if "GOODBYE" in acts and re.search(r"bye|that('s| is| will be|'ll be) (all|it|everything)", text, re.IGNORECASE):
        return {"act": "closing"}
    if acts & {"THANK_YOU", "GOODBYE"} or not acts & {"INFORM", "INFORM_INTENT", "REQUEST", "REQUEST_ALTS"}:
        return {}
    return act_by_form(text, punctuated=True) | ({} if _THANKS.search(text) else {"emotion": "neutral"})


def hwu64(data: Path, split: Split) -> Iterator[Example]:
    """HWU64's commands and queries, all for testing: that is, all but its small talk and its likes and dislikes."""
    for path in sorted(locate(data, "acts/hwu64").glob("RasaNlu*")) if split == "test" else []:
        for record in json.loads(read_text(path))["rasa_nlu_data"]["common_examples"]:
            if record["intent"] not in ("general_praise", "general_quirky", "music_likeness"):
                yield Example(record["text"], {"emotion": "neutral"})


def personality_chat(data: Path, split: Split) -> Iterator[Example]:
    content = read_text(locate(data, "dialogue/ms-personality-chat/qna_chitchat_caring.qna"))
    for block in content.split("\n# ? ")[1:]:
        heading, *lines = block.partition("**Filters")[0].strip().splitlines()
        known = next((labels for word, labels in _CHITCHAT_LABELS.items() if word in heading.lower()), {})
        for text in (line.removeprefix("- ").strip() for line in lines):
            if text and split_by_hash(text, has_test=True) == split:
                act = (
                    act_by_form(text, punctuated="?" in text)
                    if not re.match(r"how|what's (up|new)", text, re.I)
                    else {}
                )
                asked = act if act.get("act") == "question" or "emotion" in known or "risk" in known else {}
                yield Example(text, {"language": "english"} | asked | known)
