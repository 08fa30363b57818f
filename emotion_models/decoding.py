"""Greedy and sampled decoding, in numpy so that any runtime's network can use it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from emotion_models.linear_head import softmax
from emotion_models.prediction import Array

SPECIAL_TOKENS = ("<pad>", "<s>", "</s>", "<unk>")
PAD, START, END, UNKNOWN = range(4)

# Previous tokens [batch] and state -> logits [batch, tokens] and the next state
Step = Callable[[Array, Array], tuple[Array, Array]]


@dataclass(frozen=True)
class Sampling:
    """Draws from the `top_k` likeliest tokens, less any that are under `min_share` as likely as the best."""

    rng: np.random.Generator
    top_k: int = 20
    min_share: float = 0.1

    def choose(self, probabilities: Array) -> Array:
        top = np.argpartition(probabilities, -min(self.top_k, probabilities.shape[1]), axis=1)[:, -self.top_k :]
        shares = np.take_along_axis(probabilities, top, axis=1)
        shares[shares < self.min_share * shares.max(axis=1, keepdims=True)] = 0
        totals = shares.cumsum(axis=1)
        picks = (totals > self.rng.random((len(top), 1)) * totals[:, -1:]).argmax(axis=1)
        return np.asarray(top[np.arange(len(top)), picks])


@dataclass(frozen=True)
class Hypothesis:
    ids: list[int]
    mean_log_probability: float
    is_complete: bool


def decode(step: Step, state: Array, max_tokens: int, sampling: Sampling | None = None) -> list[Hypothesis]:
    """One hypothesis for each row of `state`; greedy unless `sampling` is given."""
    rows = np.arange(len(state))
    tokens, totals, active = np.full(len(rows), START, np.int64), np.zeros(len(rows)), np.ones(len(rows), bool)
    history: list[Array] = []
    while active.any() and len(history) < max_tokens:
        logits, state = step(tokens, state)
        logits[:, [PAD, START, UNKNOWN] if history else [PAD, START, UNKNOWN, END]] = -np.inf
        probabilities = softmax(logits)
        tokens = (sampling.choose(probabilities) if sampling else probabilities.argmax(axis=1)).astype(np.int64)
        totals += active * np.log(probabilities[rows, tokens])
        history.append(np.where(active, tokens, PAD))
        active &= tokens != END
    sequences = [[token for token in row if token != PAD] for row in np.transpose(history).tolist()]
    return [
        Hypothesis([token for token in ids if token != END], float(total) / len(ids), ids[-1] == END)
        for ids, total in zip(sequences, totals, strict=True)
    ]
