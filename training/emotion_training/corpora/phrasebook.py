"""Replies in every emotion, put together from a phrasebook and messages labelled by situation."""

import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import yaml
from pydantic import BaseModel, ValidationError

from emotion_models.errors import InputError
from emotion_models.labelled_files import label_name, read_rows, read_text
from emotion_models.labels import NEUTRAL
from emotion_models.reply_filter import objection
from emotion_models.situations import Mood
from emotion_models.text import comparison_key, normalise
from emotion_training.corpora.example import Example
from emotion_training.corpora.subtitles import Wanted
from emotion_training.corpora.user_files import read_examples

SITUATION, TOLD, REPLY_EMOTION = "situation", "told_situation", "reply_emotion"
SLOTS = ("topic", "gist")
# A second sentence suits the situation, so it would blur an emotion that does not.
FOLLOW_ON_PROB, UNUSUAL_FOLLOW_ON_PROB = 0.9, 0.3
MISLEAD_PROB = 0.3
BLANK_PROB = 0.15
# A responder in doubt asks for an open situation, so these are practised this many times as often.
OPEN_WEIGHT = 6
_SLOT = re.compile(r"\{(\w*)\}")


class Situation(BaseModel, extra="forbid"):
    mood: Mood
    usual: str
    say: dict[str, list[str]]
    then: list[str] = []


class Phrasebook:
    def __init__(self, path: Path) -> None:
        try:
            entries = yaml.safe_load(read_text(path))["situations"]
            self.situations = {label_name(name): Situation(**entry) for name, entry in entries.items()}
        except (yaml.YAMLError, ValidationError, KeyError, TypeError, AttributeError) as error:
            reason = " ".join(str(error).split())
            raise InputError(f"{path} needs `situations`, each with `mood`, `usual` and `say` ({reason}).") from error
        self._wrong_situations = [
            name for name, one in self.situations.items() for _ in range(OPEN_WEIGHT if one.mood == "open" else 1)
        ]
        for name, situation in self.situations.items():
            for emotion in {situation.usual, NEUTRAL, *situation.say}:
                slots = [set(_SLOT.findall(phrase)) for phrase in situation.say.get(emotion, ())]
                if all(slots) or not set(SLOTS).issuperset(set().union(*slots)):
                    raise InputError(
                        f"{path}: '{name}' needs a phrase with no slot for {emotion}, "
                        "and its others may use only {topic} and {gist}."
                    )

    def phrases(self) -> set[str]:
        return {
            phrase for one in self.situations.values() for group in (one.then, *one.say.values()) for phrase in group
        }

    def pairs(self, path: Path, columns: Mapping[str, str], wanted: Wanted) -> Iterator[Example]:
        """Each message with one reply. A topic or gist that a reply may not hold is left out."""
        rows = read_rows(path, columns)
        if not any(SITUATION in row.cells for row in rows):
            yield from self.pairs_by_label(
                one for one in read_examples(path, columns) if wanted(comparison_key(one.text))
            )
            return
        for row in rows:
            cells = {name: cell.strip() for name, cell in row.cells.items()}
            if (situation := label_name(cells.get(SITUATION, ""))) not in self.situations or not cells["text"]:
                raise InputError(f"{row.place}: expected a text, and a situation among {', '.join(self.situations)}.")
            earlier = tuple(filter(None, (cells.get("earlier_text"), cells.get("earlier_reply"))))
            if wanted(comparison_key([*earlier, cells["text"]][0])):
                slots = {name: normalise(cells.get(name, "")) for name in SLOTS}
                labels = {name: words for name, words in slots.items() if words and not objection(f"So {words}.")}
                yield self._answered(Example(cells["text"], labels | {SITUATION: situation}, earlier=earlier))

    def pairs_by_label(self, examples: Iterable[Example]) -> Iterator[Example]:
        """For a classifier's text: the messages whose risk or act is the name of a situation."""
        for example in examples:
            labels = (example.labels.get("risk", ""), example.labels.get("act", ""))
            if names := [label for label in labels if label in self.situations]:
                yield self._answered(Example(example.text, {SITUATION: names[0]}))

    def _answered(self, message: Example) -> Example:
        rng = random.Random(message.text)
        return self._reply(message, message.labels[SITUATION], None, rng)

    def replies(self, message: Example, rng: random.Random) -> list[Example]:
        """One in the usual emotion, one in any, and one that is as likely to be neutral as any.

        The last is sometimes for a wrong situation, or the decoder would learn to ignore the one that it is told.
        Now and then a fourth answers a blank message, which teaches what to say from the situation alone.
        """
        own = message.labels[SITUATION]
        told = rng.choice(self._wrong_situations) if rng.random() < MISLEAD_PROB else own
        replies = [
            self._reply(message, own, self.situations[own].usual, rng),
            self._reply(message, own, None, rng),
            self._reply(message, told, rng.choice([NEUTRAL, None]), rng),
        ]
        if rng.random() < BLANK_PROB:
            emotion = rng.choice([self.situations[own].usual, NEUTRAL, None, None])
            replies.append(self._reply(Example(""), own, emotion, rng))
        return replies

    def _reply(self, message: Example, told: str, emotion: str | None, rng: random.Random) -> Example:
        situation = self.situations[told]
        emotion = emotion or rng.choice(list(situation.say))
        goes_on = rng.random() < (FOLLOW_ON_PROB if emotion in (situation.usual, NEUTRAL) else UNUSUAL_FOLLOW_ON_PROB)
        reply = _filled(situation.say[emotion], situation.then if goes_on else (), message.labels, rng)
        return replace(message, reply=reply, labels=message.labels | {TOLD: told, REPLY_EMOTION: emotion})


def fixed_words(phrases: Iterable[str]) -> str:
    return _SLOT.sub("", " ".join(phrases))


def leads(phrases: Iterable[str]) -> list[str]:
    """The words before each phrase's first slot."""
    return sorted({phrase[: slot.start()] for phrase in phrases if (slot := _SLOT.search(phrase))})


def _filled(phrases: Sequence[str], follow_ons: Sequence[str], slots: Mapping[str, str], rng: random.Random) -> str:
    possible = [one for one in phrases if all(name in slots for name in _SLOT.findall(one))]
    phrase = rng.choice(list(filter(_SLOT.search, possible)) or possible)
    reply = _SLOT.sub(lambda slot: slots[slot[1]], phrase)
    if not follow_ons or re.search(r"[.!?] ", phrase):
        return reply
    longer = f"{reply} {rng.choice(follow_ons)}"
    return reply if objection(longer) else longer
