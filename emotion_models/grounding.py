"""Keeps a reply from naming what the user did not, such as a dog for a cat, and from saying back a rare word."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import lru_cache

from emotion_models.folder import ModelFolder, json_bytes
from emotion_models.text import comparison_key

LEXICON = "lexicon.json"
# A word names a topic if at least this share of the training replies that use it answer a message that has it.
MIN_ECHO_SHARE = 0.3
_GENDERED = frozenset(("he", "hes", "him", "his", "she", "her"))
_FUNCTION_WORDS = frozenset("the and for with that this you your are was have not but all about from they them".split())


@dataclass(frozen=True)
class Lexicon:
    """The words of the training replies: those that need the user to have said them, and those that do not."""

    topics: frozenset[str] = frozenset()
    free: frozenset[str] = frozenset()

    @classmethod
    def read(cls, folder: ModelFolder) -> "Lexicon":
        return cls(**{name: frozenset(words) for name, words in folder.json(LEXICON).items()})

    def files(self) -> dict[str, bytes]:
        return {LEXICON: json_bytes({"topics": sorted(self.topics), "free": sorted(self.free)})}

    def freeing(self, text: str) -> "Lexicon":
        return Lexicon(self.topics - _words(text), self.free | _words(text))

    def learn(self, pairs: Iterable[tuple[str, str]]) -> "Lexicon":
        """With the words of more replies, each given after its message."""
        used: Counter[str] = Counter()
        echoed: Counter[str] = Counter()
        for message, reply in pairs:
            used.update(_words(reply))
            echoed.update(_words(reply) & _words(message))
        often = {word for word, count in used.items() if len(word) > 2 and echoed[word] >= MIN_ECHO_SHARE * count}
        topics = self.topics | (often - _FUNCTION_WORDS - self.free) | _GENDERED
        return Lexicon(topics, self.free | (frozenset(used) - topics))

    def allows(self, reply: str, heard: str, common: Container[str]) -> bool:
        """A word that no training reply has must be `common` too, which few slurs and no misspellings are."""
        said = _words(heard)
        return all(word in said and (word in self.topics or word in common) for word in _words(reply) - self.free)

    def echoes(self, reply: str, heard: str) -> bool:
        """Whether the reply takes up one of the user's topics."""
        return bool(_words(reply) & _words(heard) - self.free - _GENDERED)


@lru_cache(maxsize=64)
def _words(text: str) -> frozenset[str]:
    return frozenset(map(_singular, comparison_key(text).split()))


def _singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 and word not in _FUNCTION_WORDS else word
