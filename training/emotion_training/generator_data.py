"""A generator recipe's labelled pairs, and their batches."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from torch import Tensor

from emotion_models.errors import InputError
from emotion_models.labels import NEUTRAL
from emotion_models.vocabulary import Vocabulary, padded
from emotion_training.corpora.example import Example, Split
from emotion_training.corpora.pairs import clean_pairs
from emotion_training.corpora.sources import draw
from emotion_training.labelling import Label, Labeller, strength
from emotion_training.recipes import GeneratorRecipe
from emotion_training.variation import vary
from emotion_training.workspace import Workspace

HELD_OUT_PAIRS = 3000
# Rows are sorted by reply length in steps of this many tokens, then by message length, which keeps both paddings small.
BUCKET_TOKENS = 3


class Pair(NamedTuple):
    source: int  # its number in the recipe
    example: Example
    emotion: str
    strength: float


class Batch(NamedTuple):
    source: Tensor  # [batch, length]
    target: Tensor  # [batch, steps + 1], from the start token to the end token
    emotions: Tensor  # [batch]


class Dialogues:
    """The training pairs set the non-emotion threshold for every split."""

    def __init__(self, recipe: GeneratorRecipe, workspace: Workspace) -> None:
        self._recipe, self._data = recipe, workspace.data
        self._labeller = Labeller(recipe.tagger, workspace)
        labelled = list(self._labeller.label(clean_pairs(recipe, self._data, "train")))
        if labelled:
            self._threshold = self._labeller.threshold(recipe.non_emotion, [strength(one) for _, _, one in labelled])
        self.train = self._kept(labelled)
        if not self.train:
            hint = " With `as_assistant: false`, replies need not pass the filter." if recipe.as_assistant else ""
            raise InputError(f"The recipe's sources hold no usable pair to train on.{hint}")
        if recipe.per_emotion:
            self.train = _clearest(self.train, recipe.per_emotion)
        self.dev = self.held_out("dev")

    def held_out(self, split: Split) -> list[Pair]:
        pairs = list(clean_pairs(self._recipe, self._data, split))
        return self._kept(self._labeller.label(random.Random(0).sample(pairs, min(len(pairs), HELD_OUT_PAIRS))))

    def epoch(self, rng: random.Random) -> list[Pair]:
        pools = defaultdict(list)
        for pair in self.train:
            pools[pair.source].append(pair)
        drawn = [one for at, source in enumerate(self._recipe.sources) for one in draw(pools[at], source.draw, rng)]
        return [self._varied(pair, rng) for pair in drawn]

    def _varied(self, pair: Pair, rng: random.Random) -> Pair:
        source, example = self._recipe.sources[pair.source], pair.example
        if rng.random() < source.vary_prob:
            example = replace(example, text=vary(example.text, rng))
        if not example.earlier and rng.random() < source.distract_prob:
            other = rng.choice(self.train).example
            example = replace(example, earlier=(other.text, other.reply))
        return pair._replace(example=example)

    def _kept(self, labelled: Iterable[tuple[int, Example, Label]]) -> list[Pair]:
        return [
            Pair(source, example, label.above(self._threshold), strength(label))
            for source, example, label in labelled
            if label.is_safe or not self._recipe.as_assistant
        ]


@dataclass(frozen=True)
class Batcher:
    """Leaves out a pair whose emotion the network lacks, or whose reply it can neither generate nor copy."""

    vocabulary: Vocabulary
    emotions: Sequence[str]
    n_outputs: int
    batch_tokens: int

    def __call__(self, pairs: Iterable[Pair], rng: random.Random) -> list[Batch]:
        rows = []
        for _, example, emotion, _ in pairs:
            source, target = (
                self.vocabulary.source([*example.earlier, example.text]),
                self.vocabulary.target(example.reply),
            )
            if emotion in self.emotions and all(token < self.n_outputs or token in source for token in target):
                rows.append((source, target, self.emotions.index(emotion)))
        rng.shuffle(rows)
        rows.sort(key=lambda row: (len(row[1]) // BUCKET_TOKENS, len(row[0])))
        batches, start = [], 0
        while start < len(rows):
            size = max(1, self.batch_tokens // len(rows[start][1]))
            sources, targets, emotions = zip(*rows[start : start + size], strict=True)
            batches.append(Batch(torch.tensor(padded(sources)), torch.tensor(padded(targets)), torch.tensor(emotions)))
            start += size
        rng.shuffle(batches)
        return batches


def _clearest(pairs: Sequence[Pair], count: int) -> list[Pair]:
    """`count` pairs of each emotion: those that the tagger is surest of, repeated if there are too few."""
    by_emotion = defaultdict(list)
    for pair in pairs:
        by_emotion[pair.emotion].append(pair)
    rng, chosen = random.Random(0), []
    for emotion, group in by_emotion.items():
        best = sorted(group, key=lambda pair: pair.strength, reverse=emotion != NEUTRAL)[:count]
        chosen += draw(best, count, rng)
    return chosen
