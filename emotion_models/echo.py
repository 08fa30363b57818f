"""Measures how far a reply strays from the user's words when it says them back. Most nonsense comes from straying."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

from emotion_models.text import normalise

# In the units of a log probability, fitted to ratings of replies to dev messages.
LEAP_COST, CUT_COST, NEW_WORD_COST = 1.0, 0.6, 0.7
_AS_LISTENER = {
    "i": "you", "me": "you", "we": "you", "us": "you", "my": "your", "our": "your", "myself": "yourself",
    "mine": "yours", "am": "are", "was": "were", "im": "you are", "i'm": "you are", "we're": "you are",
    "you're": "you are", "ive": "you have", "i've": "you have", "we've": "you have", "you've": "you have",
}  # fmt: skip
_SKIPPABLE = frozenset(
    "a actually all also always an best big completely even ever extremely finally first good just little new of old "
    "once pretty really recently so some still super that the this totally very your yours".split()
)
# What follows one of these is no clause of its own, or no fact.
_EMBEDDING = frozenset("if like saw see seeing thought watch watched watching whether wish".split())
_CLAUSE_MAY_END_BEFORE = frozenset(
    ". , ! ? ; after again and as at because before but by during earlier for from in it last next now on once "
    "recently since so that this though today tomorrow tonight until when which while who with yesterday you".split()
)


class Echoes:
    """`leads` are the words that stand before the user's in the phrases that a generator learned."""

    def __init__(self, leads: Sequence[str]) -> None:
        longest_first = "|".join(map(re.escape, sorted(leads, key=len, reverse=True)))
        self._pattern = re.compile(f"(?:{longest_first})([^.!?]+)", re.IGNORECASE) if leads else None

    def cost(self, reply: str, message: str) -> float:
        """Zero for one unbroken run of the message that stops where a clause can, and for a reply with no echo."""
        if not (echo := self._pattern and self._pattern.match(reply)):
            return 0
        heard, said = (*_words(message), "."), _words(echo[1])
        runs = SequenceMatcher(None, heard, said, autojunk=False).get_matching_blocks()[:-1]
        leaps = sum(not _SKIPPABLE.issuperset(heard[one.a + one.size : later.a]) for one, later in pairwise(runs))
        leaps += bool(runs and _EMBEDDING.intersection(heard[: runs[0].a][-1:]))
        is_cut = bool(runs) and not _CLAUSE_MAY_END_BEFORE.issuperset(heard[runs[-1].a + runs[-1].size :][:1])
        return LEAP_COST * leaps + CUT_COST * is_cut + NEW_WORD_COST * (len(said) - sum(run.size for run in runs))


@lru_cache(maxsize=64)
def _words(text: str) -> tuple[str, ...]:
    tokens = re.findall(r"[\w']+|[.,!?;]", normalise(text).lower())
    return tuple(word.replace("'", "") for token in tokens for word in _AS_LISTENER.get(token, token).split())
