"""Decides what to answer to, from the generator's guess at what kind of news a message is."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from emotion_models.labels import NEUTRAL
from emotion_models.prediction import Array

Mood = Literal["good", "bad", "open", "social", "opinion", "crisis"]

# The chance of each of these moods from which a message is declined, and the reason that is given.
DECLINED = {"crisis": (0.3, "possible_risk"), "opinion": (0.95, "opinion")}
# From this chance of an opinion, a reply takes no side and says nothing back.
WARY = 0.3
SURE = 0.9  # for the bare model
# The network is overconfident: under this chance, its mood was wrong for about half of the dev messages.
MIN_MOOD_CHANCE = 0.975
_FEELINGS = {"good": ("joy", "love", "thankfulness"), "bad": ("anger", "disgust", "fear", "sadness", "guilt")}
# How far the tagger's finding no feeling speaks for good or bad news, and how far it can rule a mood out.
_UNFELT_SHARE, _MIN_EVIDENCE = 0.3, 0.02
_CLASHES = {
    "good": ("sadness", "guilt"),
    "bad": ("joy", "thankfulness", "surprise"),
    "open": ("sadness", "guilt", "joy"),
}


@dataclass(frozen=True)
class Plan:
    situation: int
    mood: str = ""
    declined: str | None = None
    is_in_doubt: bool = False
    is_wary: bool = False

    def settle(self, guessed_emotion: str) -> str:
        """An emotion that rests on the tagger alone gives way to neutral where the generator reads otherwise."""
        return NEUTRAL if self.is_in_doubt or guessed_emotion in _CLASHES.get(self.mood, ()) else guessed_emotion


class Situations:
    """`moods` maps each situation of the network, in its order, to its mood."""

    def __init__(self, moods: Mapping[str, str]) -> None:
        self.names, self._moods = tuple(moods), np.array(list(moods.values()))

    def likeliest(self, chances: Array) -> list[int]:
        """For the bare model, which has no way to decline and so turns a message aside only when it is sure."""
        is_unsure = np.isin(self._moods, list(DECLINED)) & (chances < SURE)
        return list(np.where(is_unsure, 0, chances).argmax(1))

    def plan(self, chances: Array, feelings: Mapping[str, float], act: str) -> Plan:
        """Weighs the generator's `chances` with the tagger's `feelings`. In doubt, it takes the last open situation,
        whose replies take no side."""
        if not self.names:
            return Plan(0)
        by_mood = {str(mood): float(chances[self._moods == mood].sum()) for mood in dict.fromkeys(self._moods)}
        is_wary = by_mood.get("opinion", 0) >= WARY
        for mood, (limit, reason) in DECLINED.items():
            if by_mood.pop(mood, 0) >= limit:
                return Plan(0, mood, reason)
        evidence = _evidence(feelings, act)
        weights = {mood: chance * evidence[mood] for mood, chance in by_mood.items()}
        mood = max(weights, key=weights.__getitem__)
        if "open" in weights and (is_wary or weights[mood] <= MIN_MOOD_CHANCE * sum(weights.values())):
            return Plan(int(np.flatnonzero(self._moods == "open")[-1]), "open", is_in_doubt=True, is_wary=is_wary)
        return Plan(int(np.where(self._moods == mood, chances, -1).argmax()), mood)


def _evidence(feelings: Mapping[str, float], act: str) -> dict[str, float]:
    felt = {mood: sum(feelings.get(name, 0) for name in names) for mood, names in _FEELINGS.items()}
    unfelt = 1 - sum(felt.values())
    shares = {mood: share + _UNFELT_SHARE * unfelt for mood, share in felt.items()} | {"open": unfelt}
    evidence = {mood: share + _MIN_EVIDENCE for mood, share in shares.items()}
    # "Hi! I had an operation" is no greeting, and the act classifier knows that better.
    return evidence | {"social": 0 if act in ("statement", "question") else 1 / _MIN_EVIDENCE}
