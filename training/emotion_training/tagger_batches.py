"""Draws, varies and batches an epoch of examples for the tagger."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from emotion_models.labels import NEUTRAL
from emotion_models.prediction import Array
from emotion_models.text_encoder import encoder_text, equal_length_batches
from emotion_training.corpora.example import Example
from emotion_training.corpora.sources import Pools, draw_examples
from emotion_training.mixed_messages import mixed_messages
from emotion_training.recipes import EmotionRecipe, Source
from emotion_training.teacher import Teacher
from emotion_training.variation import vary, with_emoji, with_lead_in

Targets = dict[str, Array]


@dataclass(frozen=True)
class Batch:
    """`ids` is [batch, length]. A task's targets are [batch, labels], with zeros where the label is unknown."""

    ids: Tensor
    targets: dict[str, Tensor]
    weight: float  # of each example in the loss, the same all epoch although batches differ in size


class BatchMaker:
    def __init__(
        self, recipe: EmotionRecipe, labels: Mapping[str, Sequence[str]], tokenizer: Tokenizer, teacher: Teacher | None
    ) -> None:
        self._recipe, self._labels, self._teacher = recipe, labels, teacher
        self._tokenizer = Tokenizer.from_str(tokenizer.to_str())
        self._tokenizer.enable_truncation(recipe.window, direction="left")

    def epoch(self, pools: Pools, rng: random.Random) -> list[Batch]:
        drawn = [(source, one) for source, examples in pools for one in draw_examples(source, examples, rng)]
        rng.shuffle(drawn)
        if self._teacher:
            self._teacher.study([example.text for source, example in drawn if self._needs_teacher(source, example)])
        plain = [one.text for source, one in drawn if source.vary_prob and _is_plain_statement(one)]
        rows = [self._row(source, example, plain, rng) for source, example in drawn]
        with_acts = [example for _, example in drawn if "act" in example.labels]
        mixed = mixed_messages(with_acts, self._recipe.mixed_messages, rng)
        rows += [(vary(example.text, rng), self._targets(example)) for example in mixed]
        batches = self._batches(rows)
        rng.shuffle(batches)
        return batches

    def as_they_are(self, examples: Sequence[Example]) -> list[Batch]:
        return self._batches([(example.text, self._targets(example)) for example in examples])

    def _targets(self, example: Example) -> Targets:
        targets = {}
        for task, labels in self._labels.items():
            given = (example.labels.get(task), *(example.more_emotions if task == "emotion" else ()))
            marks = np.array([label in given for label in labels], np.float32)
            targets[task] = marks if self._recipe.multi_label else marks / max(marks.sum(), 1)
        return targets

    def _needs_teacher(self, source: Source, example: Example) -> bool:
        return self._teacher is not None and (
            source.teacher_share > 0 or not self._teacher.labels.keys() <= example.labels.keys()
        )

    def _row(self, source: Source, original: Example, plain: Sequence[str], rng: random.Random) -> tuple[str, Targets]:
        """The teacher judges the original text, which variation does not change in meaning. An emoji does."""
        is_varied, has_emoji = rng.random() < source.vary_prob, rng.random() < source.emoji_prob
        example = (
            with_emoji(original, rng) if has_emoji else with_lead_in(original, plain, rng) if is_varied else original
        )
        targets = self._targets(example)
        if self._teacher and self._needs_teacher(source, original) and not has_emoji:
            for task, opinion in self._teacher.opinion(original.text).items():
                if task in targets:
                    share = source.teacher_share if task in example.labels else 1
                    targets[task] = share * opinion + (1 - share) * targets[task]
        return vary(example.text, rng) if is_varied else example.text, targets

    def _batches(self, rows: Sequence[tuple[str, Targets]]) -> list[Batch]:
        ids = [encoding.ids for encoding in self._tokenizer.encode_batch([encoder_text(text) for text, _ in rows])]
        groups = list(equal_length_batches([len(row) for row in ids], self._recipe.optimiser.batch_tokens))
        return [
            Batch(
                torch.tensor([ids[row] for row in group]),
                {task: torch.tensor(np.stack([rows[row][1][task] for row in group])) for task in self._labels},
                len(groups) / len(rows),
            )
            for group in groups
        ]


def _is_plain_statement(example: Example) -> bool:
    return example.labels.get("emotion") == NEUTRAL and example.labels.get("act") == "statement"
