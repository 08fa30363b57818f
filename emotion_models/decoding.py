"""Greedy, beam and sampled decoding, in numpy so that the CPU and the GPU share it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from emotion_models.prediction import Array

PAD, START, END, UNKNOWN = range(4)
# The network offers this many next tokens, which also limits a beam.
TOP_K = 16

# Previous tokens [rows] and state -> tokens [rows, TOP_K], best first, their log probabilities, state and attention
Step = Callable[[Array, Any], Sequence[Any]]
# Log probabilities [rows, TOP_K] and each row's total so far -> the row that each new row continues, and its choice
Chooser = Callable[[Array, Array], tuple[Array, Array]]


@dataclass(frozen=True)
class Hypothesis:
    ids: list[int]
    mean_log_probability: float
    is_complete: bool
    attention: Array  # [steps, source length]


def beam(size: int) -> Chooser:
    """Keeps each message's `size` likeliest continuations. A size of 1 is greedy."""
    is_first = True

    def choose(scores: Array, totals: Array) -> tuple[Array, Array]:
        nonlocal is_first
        width = scores.shape[1]
        extended = (totals[:, None] + scores).reshape(-1, size * width)
        if is_first:  # A message's rows start out alike, so only one of them counts.
            extended[:, width:] = -np.inf
        best = np.argsort(-extended, axis=1, kind="stable")[:, :size]
        is_first = False
        return (best // width + size * np.arange(len(best))[:, None]).ravel(), best.ravel() % width

    return choose


def sampler(rngs: Sequence[np.random.Generator], count: int, temperature: float, min_share: float) -> Chooser:
    """`count` rows for each message, drawn with its own generator so that its batch does not matter.

    A token under `min_share` as likely as the best is never drawn.
    """

    def choose(scores: Array, _: Array) -> tuple[Array, Array]:
        gaps = scores - scores.max(axis=1, keepdims=True)
        bounds = (np.exp(gaps / temperature) * (gaps >= np.log(min_share))).cumsum(axis=1)
        draws = np.concatenate([rng.random(count) for rng in rngs])
        return np.arange(len(scores)), (bounds > draws[:, None] * bounds[:, -1:]).argmax(axis=1)

    return choose


@dataclass(frozen=True)
class StatePair:
    """The state of a guided step: that under the emotion, and that under neutral."""

    own: Any
    plain: Any

    def __len__(self) -> int:
        return len(self.own)

    def __getitem__(self, rows: Array) -> "StatePair":
        return StatePair(self.own[rows], self.plain[rows])


def guided(own: Step, plain: Step, guidance: float) -> Step:
    """Classifier-free guidance: log p(token | emotion) + guidance * log (p(token | emotion) / p(token | neutral)).

    A token that neutral does not offer counts as being as likely as the last that it does.
    """

    def step(previous: Array, states: StatePair) -> Sequence[Any]:
        tokens, scores, state, attention = own(previous, states.own)
        plain_tokens, plain_scores, plain_state, _ = plain(previous, states.plain)
        is_same = tokens[:, :, None] == plain_tokens[:, None]
        baseline = np.where(is_same, plain_scores[:, None], plain_scores[:, None, -1:]).max(axis=2)
        scores = scores + guidance * (scores - baseline)
        return tokens, scores - np.logaddexp.reduce(scores, 1, keepdims=True), StatePair(state, plain_state), attention

    return step


def decode(step: Step, state: Any, max_tokens: int, choose: Chooser) -> list[Hypothesis]:
    """One hypothesis for each row of `state`."""
    previous, totals = np.full(len(state), START, np.int64), np.zeros(len(state))
    trail: list[tuple[Array, ...]] = []
    while len(trail) < max_tokens and (previous != END).any():
        tokens, scores, state, attention = step(previous, state)
        if not trail:
            scores[tokens == END] = -np.inf  # No reply is empty.
        # A finished row has one continuation, which costs nothing.
        finished = previous == END
        tokens[finished], scores[finished, 0], scores[finished, 1:] = END, 0, -np.inf
        parents, picks = choose(scores, totals)
        previous, totals, state = tokens[parents, picks], totals[parents] + scores[parents, picks], state[parents]
        trail.append((parents, previous, attention))
    return _traced_back(trail, totals)


def _traced_back(trail: Sequence[tuple[Array, ...]], totals: Array) -> list[Hypothesis]:
    rows, columns, weights = np.arange(len(totals)), [], []
    for parents, tokens, attention in reversed(trail):
        columns.append(tokens[rows])
        rows = parents[rows]
        weights.append(attention[rows])
    hypotheses, attentions = [], np.stack(weights[::-1], 1)
    for row, ids in enumerate(np.stack(columns[::-1], 1).tolist()):
        length = ids.index(END) if END in ids else len(ids)
        mean = float(totals[row]) / (length + 1)
        hypotheses.append(Hypothesis(ids[:length], mean, END in ids, attentions[row, :length]))
    return hypotheses
