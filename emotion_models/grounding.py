"""Keeps a reply from naming something that the user did not: a dog for a cat, a wedding for a promotion."""

from collections import Counter
from collections.abc import Collection, Iterable

from emotion_models.text import comparison_key

TOPIC_WORDS = "topic_words.json"
# A word names a topic if at least this share of the training replies that use it answer a message that has it.
MIN_ECHO_SHARE = 0.3
_GENDERED = frozenset(("he", "hes", "him", "his", "she", "her"))
_FUNCTION_WORDS = frozenset("the and for with that this you your are was have not but all about from they them".split())


def topic_words(pairs: Iterable[tuple[str, str]]) -> list[str]:
    """From messages and their replies."""
    used: Counter[str] = Counter()
    echoed: Counter[str] = Counter()
    for message, reply in pairs:
        used.update(_words(reply))
        echoed.update(_words(reply) & _words(message))
    often_echoed = {word for word, count in used.items() if len(word) > 2 and echoed[word] >= MIN_ECHO_SHARE * count}
    return sorted(often_echoed - _FUNCTION_WORDS | _GENDERED)


def is_grounded(reply: str, message: str, topics: Collection[str]) -> bool:
    return not any(word in topics for word in _words(reply) - _words(message))


def echoes(reply: str, message: str, topics: Collection[str]) -> bool:
    """Whether the reply takes up one of the message's topics."""
    return any(word in topics for word in _words(reply) & _words(message))


def _words(text: str) -> set[str]:
    return set(map(_singular, comparison_key(text).split()))


def _singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 and word not in _FUNCTION_WORDS else word
