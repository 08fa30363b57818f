"""Turns a recipe's sources into examples."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from emotion_models.errors import InputError
from emotion_models.labels import require_one_of
from emotion_models.text import comparison_key
from emotion_training.corpora.catalogue import CORPORA
from emotion_training.corpora.example import Example, Split, split_by_hash
from emotion_training.corpora.user_files import read_examples
from emotion_training.recipes import Recipe, Source

Item = TypeVar("Item")
Pools = list[tuple[Source, list[Example]]]
# "hi" and "thank you" are in every test set, and a model that may not learn them is of no use.
FORMULA_WORDS = 3
DEV_EXAMPLES_PER_SOURCE = 500


def read_source(source: Source, data: Path, split: Split) -> list[Example]:
    """A file gives a tenth of its rows to dev and the rest to train. Asked for its test split, it gives them all."""
    examples: Iterable[Example]
    if source.file:
        rows = read_examples(source.file, source.columns)
        examples = (row for row in rows if split in ("test", split_by_hash(row.text, has_test=False)))
    else:
        examples = CORPORA[require_one_of(source.corpus, CORPORA, "corpus")](data, split)
    assumed = {str(task): label for task, label in source.assume.items()}
    return [replace(example, labels=assumed | example.labels) for example in examples]


def training_pools(
    recipe: Recipe, data: Path, split: Split, wanted: Callable[[Example], bool] = lambda _: True
) -> Pools:
    """Each source's wanted examples, less any that a held-out test set also has."""
    keys = {comparison_key(example.text) for source in recipe.held_out for example in read_source(source, data, "test")}
    held_out = {key for key in keys if len(key.split()) > FORMULA_WORDS}
    pools = [
        (
            source,
            [
                one
                for one in read_source(source, data, split)
                if wanted(one) and comparison_key(one.text) not in held_out
            ],
        )
        for source in recipe.sources
    ]
    if split == "train" and not any(examples for _, examples in pools):
        raise InputError("The recipe's sources hold no example with the labels that it needs.")
    return pools


def dev_examples(recipe: Recipe, data: Path, wanted: Callable[[Example], bool]) -> list[Example]:
    """A sample of the dev splits in which no large source drowns the others."""
    rng = random.Random(recipe.seed)
    pools = training_pools(recipe, data, "dev", wanted)
    return [example for _, pool in pools for example in rng.sample(pool, min(len(pool), DEV_EXAMPLES_PER_SOURCE))]


def draw(items: Sequence[Item], count: int | None, rng: random.Random) -> list[Item]:
    """`count` items in random order, repeating none until all are used."""
    if not items:
        return []
    whole, rest = divmod(len(items) if count is None else count, len(items))
    drawn = list(items) * whole + rng.sample(items, rest)
    rng.shuffle(drawn)
    return drawn


def draw_examples(source: Source, examples: Sequence[Example], rng: random.Random) -> list[Example]:
    drawn = []
    counts: Counter[str] = Counter()
    for example in draw(examples, source.draw, rng):
        capped = [label for label in example.labels.values() if label in source.cap]
        counts.update(capped)
        if all(counts[label] <= source.cap[label] for label in capped):
            drawn.append(example)
    return drawn
