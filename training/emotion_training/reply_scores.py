"""The generation paper's metric, and the measures that keep it honest."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch.nn import functional

from emotion_models import EmotionTagger
from emotion_models.networks.torch_runtime import mixed_precision
from emotion_models.prediction import Array
from emotion_models.text import comparison_key, normalise
from emotion_models.text_encoder import equal_length_batches
from emotion_training.pretrained import load_pretrained

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
EMBEDDED_TOKENS = 64

# The emotion asked for -> a reply to each message
Replies = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Verdicts:
    """`confusion[asked][found]` is the share of the replies asked for one emotion in which a tagger finds another."""

    confusion: dict[str, dict[str, float]]
    accuracy: dict[str, float]
    average: float

    @classmethod
    def of(cls, tagger: EmotionTagger, replies: Replies) -> "Verdicts":
        labels = [*replies, *(label for label in tagger.heads["emotion"].labels if label not in replies)]
        confusion = {}
        for asked, texts in replies.items():
            with mixed_precision("cpu"):
                found = [prediction.name for prediction in tagger.predict(texts)]
            confusion[asked] = {label: found.count(label) / len(found) for label in labels}
        accuracy = {asked: row[asked] for asked, row in confusion.items()}
        return cls(confusion, accuracy, sum(accuracy.values()) / len(accuracy))


@dataclass(frozen=True)
class Variety:
    """Distinct words, word pairs and whole replies, each as a share of all."""

    distinct_1: float
    distinct_2: float
    unique: float

    @classmethod
    def of(cls, replies: Replies) -> "Variety":
        texts = [comparison_key(text) for group in replies.values() for text in group]
        words = [re.findall(r"\w+", text) for text in texts]
        return cls(
            _distinct([word for row in words for word in row]),
            _distinct([pair for row in words for pair in pairwise(row)]),
            _distinct(texts),
        )


def _distinct(items: Sequence[object]) -> float:
    return len(set(items)) / max(len(items), 1)


class Relevance:
    """The cosine of a message and its reply under a sentence encoder."""

    def __init__(self, embedder: str, device: str) -> None:
        encoder, self._tokenizer, _ = load_pretrained(embedder, EMBEDDED_TOKENS)
        self._encoder, self._device = encoder.to(device), device
        self._tokenizer.enable_truncation(EMBEDDED_TOKENS)

    def against_shuffled(self, messages: Sequence[str], replies: Replies) -> tuple[float, float]:
        """The mean cosine, and the same for replies that were made for other messages."""
        asked = self._vectors(messages)
        order = random.Random(0).sample(range(len(messages)), len(messages))
        answers = np.stack([self._vectors(texts) for texts in replies.values()])
        return float((answers * asked).sum(2).mean()), float(
            (answers[:, np.roll(order, 1)] * asked[order]).sum(2).mean()
        )

    def _vectors(self, texts: Sequence[str]) -> Array:
        distinct = list(dict.fromkeys(texts))
        ids = [self._tokenizer.encode(normalise(text)).ids for text in distinct]
        vectors: dict[str, Array] = {}
        for rows in equal_length_batches([len(row) for row in ids], 2048):
            with torch.no_grad(), mixed_precision(self._device):
                tokens = self._encoder.tokens(torch.tensor([ids[row] for row in rows], device=self._device))
                means = functional.normalize(self._encoder.states(tokens)[-1].float().mean(1))
            vectors.update(zip((distinct[row] for row in rows), means.cpu().numpy(), strict=True))
        return np.stack([vectors[text] for text in texts])
