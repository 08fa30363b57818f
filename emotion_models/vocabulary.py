"""Between text and the generator's tokens. The network works in lower case, and capitals are put back here."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from tokenizers import Tokenizer

from emotion_models.decoding import END, PAD, START
from emotion_models.folder import ModelFolder, json_bytes
from emotion_models.prediction import Array
from emotion_models.text import normalise

TOKENIZER, CAPITALS = "tokenizer.json", "capitals.json"
WORD = re.compile(r"[^\W\d_]+")
# A word with a capital that neither the start of a sentence nor shouting explains.
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]*\b(?! [A-Z]{2})")
_SPACING = (
    (re.compile(r" ##"), ""),
    (re.compile(r" ' (?=(s|t|m|d|re|ve|ll|clock)\b)"), "'"),
    (re.compile(r" - "), "-"),
    (re.compile(r" (?=[.,!?;:'])"), ""),
)


class Vocabulary:
    """`capitals` maps a word to its spelling, for the words that usually have a capital."""

    def __init__(self, tokenizer: Tokenizer, capitals: Mapping[str, str], max_tokens: int, n_turns: int) -> None:
        self.tokenizer, self.capitals, self.max_tokens, self.n_turns = tokenizer, capitals, max_tokens, n_turns
        self.numbers: dict[str, int] = tokenizer.get_vocab()
        self.tokens = sorted(self.numbers, key=self.numbers.__getitem__)

    @classmethod
    def read(cls, folder: ModelFolder) -> "Vocabulary":
        tokenizer = Tokenizer.from_str(folder.files[TOKENIZER].decode())
        return cls(tokenizer, folder.json(CAPITALS), folder.settings["max_tokens"], folder.settings["n_turns"])

    def files(self) -> dict[str, bytes]:
        return {TOKENIZER: self.tokenizer.to_str().encode(), CAPITALS: json_bytes(self.capitals)}

    def ids(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(normalise(text)).ids)

    def source(self, turns: Sequence[str]) -> list[int]:
        """Newest turn first, so that the message has the same positions whatever came before it.

        Of a long turn only the end is read, and earlier turns get half the room.
        """
        ids = [START]
        for age, turn in enumerate(turns[::-1][: self.n_turns]):
            ids += [*self.ids(turn)[-(self.max_tokens // 2 if age else self.max_tokens) :], END]
        return ids

    def target(self, reply: str) -> list[int]:
        return [START, *self.ids(reply)[: self.max_tokens - 1], END]

    def text(self, ids: Sequence[int], names: Mapping[str, str]) -> str:
        """`names` holds spellings that come before the usual ones."""
        text = " ".join(self.tokens[index] for index in ids)
        for pattern, replacement in _SPACING:
            text = pattern.sub(replacement, text)
        text = WORD.sub(lambda word: names.get(word[0]) or self.capitals.get(word[0], word[0]), text)
        return re.sub(r"(^|[.!?] )\w", lambda start: start[0].upper(), text)


def names_in(text: str) -> dict[str, str]:
    """How the writer spelled names and short acronyms, by their lower-case form."""
    return {name.lower(): name for name in _NAME.findall(text) if name.istitle() or len(name) <= 3}


def padded(sequences: Sequence[Sequence[int]]) -> Array:
    length = max(map(len, sequences))
    return np.array([[*ids, *[PAD] * (length - len(ids))] for ids in sequences], np.int64)
