"""fastText vectors for a vocabulary: from a .bin or .vec file, or trained on the spot."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import fasttext
import numpy as np

from emotion_models.errors import InputError
from emotion_models.prediction import Array


def read_vectors(path: Path, words: Sequence[str], seed: int) -> Array:
    """[words, width]. A .bin file builds unknown words from their parts; with a .vec file they start at random."""
    if path.suffix == ".vec":
        return _read_vec(path, words, seed)
    try:
        model = fasttext.load_model(str(path))
    except ValueError as error:
        raise InputError(f"{path} is missing or is not a fastText .bin or .vec file.") from error
    return np.stack([model.get_word_vector(word) for word in words])


def train_vectors(lines: Sequence[str], words: Sequence[str], width: int) -> Array:
    """Skip-gram vectors [words, width] from lines of space-separated words. One thread makes them repeatable."""
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.txt")
        corpus.write_text("\n".join(lines), "utf-8")
        model = fasttext.train_unsupervised(
            str(corpus), dim=width, minCount=2, epoch=10, bucket=100_000, thread=1, verbose=0
        )
    return np.stack([model.get_word_vector(word) for word in words])


def _read_vec(path: Path, words: Sequence[str], seed: int) -> Array:
    rows = {word: row for row, word in enumerate(words)}
    number = 1
    with path.open(encoding="utf-8-sig") as file:
        try:
            _, width = map(int, file.readline().split())
            vectors = np.random.default_rng(seed).normal(0, 0.1, (len(words), width)).astype(np.float32)
            for line in file:
                number += 1
                word, _, values = line.partition(" ")
                if word in rows:
                    vectors[rows.pop(word)] = np.array(values.split(), np.float32).reshape(width)
        except ValueError as error:
            raise InputError(
                f"{path}, line {number}: expected UTF-8, with `count width` first and then a word and its vector."
            ) from error
    return vectors
