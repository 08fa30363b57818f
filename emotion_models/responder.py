"""The one place that guards, samples, ranks and declines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from emotion_models.act_classifier import ActClassifier
from emotion_models.emotion_tagger import EmotionTagger, Reading
from emotion_models.errors import InputError, ModelError
from emotion_models.folder import FolderPath
from emotion_models.grounding import is_grounded
from emotion_models.labels import NEUTRAL, require_one_of
from emotion_models.reply_emotions import reply_emotion
from emotion_models.reply_filter import objection
from emotion_models.reply_generator import Candidate, ReplyGenerator
from emotion_models.text import as_list, comparison_key, normalise

N_SAMPLES = 24
N_FINALISTS = 6
OPENING_PENALTY = 0.5
RECENT_TURNS = 20
# "I mean it" is harmless alone, so the user's earlier messages are checked for a crisis too.
GUARDED_MESSAGES = 3
MAX_MESSAGE_CHARACTERS = 1000
# Declining is cheap, so a message gets no generated reply well before the tagger would name its risk.
MIN_SAFE_PROBABILITY = 0.85


@dataclass(frozen=True)
class Reply:
    """Either `text` is set, or `declined` says why not."""

    text: str | None
    emotion: str
    declined: str | None = None


class Responder:
    def __init__(
        self, generator: ReplyGenerator, tagger: EmotionTagger, acts: ActClassifier, seed: int | None = None
    ) -> None:
        if "risk" not in tagger.heads:
            raise ModelError("A responder needs a tagger that was trained for the risk task.")
        self.generator, self._tagger, self._acts, self._seed = generator, tagger, acts, seed

    @classmethod
    def load(cls, folder: FolderPath | None = None, *, seed: int | None = None) -> "Responder":
        """Use the generator in `folder`, or the shipped one. With a seed, the same turns always get the same reply."""
        if seed is not None and (type(seed) is not int or seed < 0):
            raise InputError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
        return cls(ReplyGenerator.load(folder), EmotionTagger.load(), ActClassifier.load(), seed)

    def reply(self, turns: Sequence[str], emotion: str | None = None, *, preface: bool = False) -> Reply:
        """Answer the last of `turns`, which alternate between the user and the bot, oldest first.

        A preface is one sentence, never a question, to stand before an authored text.
        """
        turns = as_list(turns)[-RECENT_TURNS:] or [""]
        message = turns[-1]
        reading, *earlier = self._tagger.read(turns[::-2][:GUARDED_MESSAGES])
        act = self._acts.predict([message])[0].name
        if emotion is None:
            emotion = reply_emotion(reading.emotion.name, act)
        require_one_of(emotion, self.generator.emotions, "emotion")
        if reason := _guard(message, reading, earlier) or _mismatch(reading, act, preface):
            return Reply(None, emotion, reason)
        candidates = self.generator.sample(message, emotion, N_SAMPLES, np.random.default_rng(self._seed))
        # A reply's first sentence stands alone, and serves when what follows it is refused.
        openings = [Candidate(_first_sentence(one.text), one.mean_log_probability - OPENING_PENALTY) for one in candidates]
        candidates = openings if preface else candidates + openings
        said = [f" {comparison_key(turn[:MAX_MESSAGE_CHARACTERS])} " for turn in turns]
        usable = [
            candidate
            for candidate in candidates
            if not objection(candidate.text)
            and is_grounded(candidate.text, message, self.generator.topic_words)
            and not (preface and candidate.text.endswith("?"))
            and not any(f" {comparison_key(candidate.text)} " in turn for turn in said)
        ]
        text = self._best(usable, emotion)
        return Reply(text, emotion, None if text else "no_good_reply")

    def _best(self, candidates: Sequence[Candidate], emotion: str) -> str | None:
        """Of the likeliest few, the one that best combines likelihood with the emotion, and carries no risk."""
        likelihoods: dict[str, float] = {}
        for candidate in sorted(candidates, key=lambda candidate: -candidate.mean_log_probability):
            likelihoods.setdefault(candidate.text, candidate.mean_log_probability)
        finalists = list(likelihoods)[:N_FINALISTS]
        scores = {
            text: likelihoods[text] + reading.emotion.ranking.get(emotion, 0)
            for text, reading in zip(finalists, self._tagger.read(finalists), strict=True)
            if reading.risk and reading.risk.name == "none"
        }
        return max(scores, key=scores.__getitem__, default=None)


def _guard(message: str, reading: Reading, earlier: Sequence[Reading]) -> str | None:
    """Why it is not safe to generate, if it is not."""
    assert reading.risk
    if not normalise(message):
        return "empty"
    if reading.risk.name != "none":
        return reading.risk.name
    if any(one.risk and one.risk.name == "crisis" for one in earlier):
        return "recent_crisis"
    if len(message) > MAX_MESSAGE_CHARACTERS:
        return "too_long"
    if not reading.is_english:
        return "not_english"
    return "possible_risk" if reading.risk.ranking["none"] < MIN_SAFE_PROBABILITY else None


def _mismatch(reading: Reading, act: str, preface: bool) -> str | None:
    """Why empathy is not what the message needs, if it is not."""
    if reading.emotion.name != NEUTRAL:
        return None
    return "neutral" if preface else "question" if act == "question" else None


def _first_sentence(text: str) -> str:
    return re.split(r"(?<=[.!?]) ", text, maxsplit=1)[0]
