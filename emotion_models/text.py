"""The one form in which every model sees text."""

import re
import unicodedata
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")

# Of a longer message the models read the start and the end, so that a huge paste costs no more than a long message.
HEAD_CHARACTERS = 1000
TAIL_CHARACTERS = 2000
MAX_CHARACTERS = HEAD_CHARACTERS + TAIL_CHARACTERS

_STRAIGHT_QUOTES = str.maketrans("‘’‛ʼ´`“”„", "''''''\"\"\"")
# Control characters, zero-width marks, emoji variation selectors, skin tones and lone surrogates.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\xad\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff\U0001f3fb-\U0001f3ff\ud800-\udfff]"
)
_STRETCHED = re.compile(r"(\D)\1{3,}")


def normalise(text: str) -> str:
    # NFKC can lengthen a text many times over, hence the second clip.
    text = clipped(unicodedata.normalize("NFKC", clipped(text).translate(_STRAIGHT_QUOTES)))
    return " ".join(_STRETCHED.sub(r"\1\1\1", _INVISIBLE.sub("", text)).split())


def comparison_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation."""
    return " ".join(re.findall(r"\w+", text.lower().replace("'", "").replace("’", ""))) or text


def as_list(texts: Iterable[Item]) -> list[Item]:
    """Refuse a bare string, which would silently be read as one text per character."""
    if isinstance(texts, str):
        raise TypeError("Expected a list of texts, not a single string.")
    return list(texts)


def clipped(text: str) -> str:
    if len(text) <= MAX_CHARACTERS:
        return text
    return f"{text[: HEAD_CHARACTERS - 1]} {text[-TAIL_CHARACTERS:]}"
