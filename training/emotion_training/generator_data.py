"""A generator recipe's labelled pairs, and their batches."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

import torch
from torch import Tensor

from emotion_models.errors import InputError
from emotion_models.labels import NEUTRAL
from emotion_models.networks.seq2seq import UNLABELLED
from emotion_models.vocabulary import Vocabulary, padded
from emotion_training.corpora.example import Example, Split
from emotion_training.corpora.pairs import clean_pairs
from emotion_training.corpora.phrasebook import REPLY_EMOTION, SITUATION, TOLD, Phrasebook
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
    source: Tensor  # [batch, length]; replies to one message stand together
    target: Tensor  # [batch, steps + 1], from the start token to the end token
    emotions: Tensor  # [batch]
    situations: Tensor  # [batch]
    told: Tensor  # [batch], the situations that the replies are for


class Dialogues:
    """The training pairs set the non-emotion threshold for every split."""

    def __init__(self, recipe: GeneratorRecipe, workspace: Workspace) -> None:
        self._recipe, self._data = recipe, workspace.data
        self._phrasebooks = {at: Phrasebook(one.phrasebook) for at, one in enumerate(recipe.sources) if one.phrasebook}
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
        books = self._phrasebooks.values()
        self.phrases = {phrase for book in books for phrase in book.phrases()}
        self.moods: dict[str, str] = {
            name: situation.mood for book in books for name, situation in book.situations.items()
        }

    def held_out(self, split: Split) -> list[Pair]:
        pairs = list(clean_pairs(self._recipe, self._data, split))
        return self._kept(self._labeller.label(random.Random(0).sample(pairs, min(len(pairs), HELD_OUT_PAIRS))))

    def epoch(self, rng: random.Random) -> list[Pair]:
        pools = defaultdict(list)
        for pair in self.train:
            pools[pair.source].append(pair)
        drawn = [one for at, source in enumerate(self._recipe.sources) for one in draw(pools[at], source.draw, rng)]
        return [one for pair in drawn for one in self._rephrased(self._varied(pair, rng), rng)]

    def _rephrased(self, pair: Pair, rng: random.Random) -> list[Pair]:
        if (phrasebook := self._phrasebooks.get(pair.source)) is None:
            return [pair]
        replies = phrasebook.replies(pair.example, rng)
        return [pair._replace(example=one, emotion=one.labels[REPLY_EMOTION]) for one in replies]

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
            Pair(source, example, example.labels.get(REPLY_EMOTION) or label.above(self._threshold), strength(label))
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
    situations: Sequence[str] = ()

    def __call__(self, pairs: Iterable[Pair], rng: random.Random) -> list[Batch]:
        numbers = {name: number for number, name in enumerate(self.situations)}
        groups: list[tuple[int, int, list[tuple[Any, ...]]]] = []
        for turns, neighbours in groupby(pairs, lambda pair: [*pair.example.earlier, pair.example.text]):
            source = self.vocabulary.source(turns)
            group: list[tuple[Any, ...]] = []
            for _, example, emotion, _ in neighbours:
                target = self.vocabulary.target(example.reply)
                if emotion in self.emotions and all(token < self.n_outputs or token in source for token in target):
                    situations = [numbers.get(example.labels.get(key, ""), UNLABELLED) for key in (SITUATION, TOLD)]
                    group.append((source, target, self.emotions.index(emotion), *situations))
            if group:
                groups.append((max(len(target) for _, target, *_ in group), len(source), group))
        rng.shuffle(groups)
        groups.sort(key=lambda group: (group[0] // BUCKET_TOKENS, group[1]))
        rows = [(steps, row) for steps, _, group in groups for row in group]
        batches, start = [], 0
        while start < len(rows):
            size = max(1, self.batch_tokens // rows[start][0])
            sources, targets, *labels = zip(*(row for _, row in rows[start : start + size]), strict=True)
            batches.append(Batch(*map(torch.tensor, (padded(sources), padded(targets), *labels))))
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
