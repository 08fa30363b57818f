"""Pairs a second of the LSTM's training against JoeyNMT's, at the sizes of two recipes.

Both draw batches from the same OpenSubtitles pairs, with the same vocabulary and the same mean number of pairs in a
step. JoeyNMT has neither bf16 on a CPU nor batching by length. Needs `joeynmt`, which is not one of the project's
dependencies.
"""

import logging
import random
import statistics
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path

import torch
from common import RECIPES, parser_with_data, print_header, print_row
from joeynmt.config import parse_global_args
from joeynmt.prediction import prepare
from joeynmt.training import TrainManager

from emotion_models.decoding import UNKNOWN
from emotion_models.labels import EMOTIONS
from emotion_models.vocabulary import Vocabulary
from emotion_training.corpora.example import Example
from emotion_training.corpora.pairs import clean_pairs
from emotion_training.generator_data import Batch, Batcher, Pair
from emotion_training.generator_networks import Model, build_model
from emotion_training.generator_training import training_loss
from emotion_training.loop import fit
from emotion_training.recipes import GeneratorRecipe, read_generator_recipe
from emotion_training.workspace import Workspace

MIN_STEPS = 3


class TimeUpError(Exception):
    pass


class Clock:
    """Ticks as each step starts, and stops the training. The first step warms up and is not counted."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._ticks = seconds, []

    def tick(self) -> None:
        self._ticks.append(time.perf_counter())
        if len(steps := self.steps()) >= MIN_STEPS and sum(steps) > self._seconds:
            raise TimeUpError

    def steps(self) -> list[float]:
        return [end - start for start, end in pairwise(self._ticks[1:])]


def untrained(recipe: GeneratorRecipe, examples: Sequence[Example], workspace: Workspace) -> Model:
    """An empty file of vectors gives random ones, which saves training them."""
    vectors = workspace.folder / "empty.vec"
    vectors.write_text(f"0 {recipe.lstm.vector_width}\n")
    lstm = recipe.lstm.copy(update={"vectors": vectors})
    return build_model(recipe.copy(update={"lstm": lstm}), examples, list(EMOTIONS), workspace, {})


def batches_of(model: Model, recipe: GeneratorRecipe, examples: Sequence[Example]) -> list[Batch]:
    rng = random.Random(0)
    pairs = [Pair(0, example, rng.choice(model.emotions), 1) for example in examples]
    return Batcher(model.vocabulary, model.emotions, model.network.n_outputs, recipe.optimiser.batch_tokens)(pairs, rng)


def train_ours(
    model: Model, recipe: GeneratorRecipe, batches: Sequence[Batch], workspace: Workspace, clock: Clock
) -> None:
    def loss_of(batch: Batch) -> torch.Tensor:
        clock.tick()
        return training_loss(model.network, batch)

    with suppress(TimeUpError):
        settings = {"settings": recipe.optimiser, "seed": 0, "workspace": workspace, "dev_scores": dict}
        fit(model.network, lambda _: batches, loss_of, **settings)
    workspace.checkpoint.unlink(missing_ok=True)


def joey_data(vocabulary: Vocabulary, examples: Sequence[Example], folder: Path) -> dict:
    """Writes the pairs as our tokens, cut to our lengths."""
    (folder / "words").write_text("\n".join(vocabulary.tokens[UNKNOWN + 1 :]), "utf-8")
    sides = {
        "src": (vocabulary.source([one.text]) for one in examples),
        "trg": (vocabulary.target(one.reply) for one in examples),
    }
    for side, rows in sides.items():
        lines = (" ".join(vocabulary.tokens[index] for index in ids[1:-1]) for ids in rows)
        (folder / f"pairs.{side}").write_text("\n".join(lines), "utf-8")
    data = {side: {"lang": side, "level": "word", "voc_file": str(folder / "words")} for side in sides}
    return data | {"train": str(folder / "pairs")}


def train_joey(recipe: GeneratorRecipe, data: dict, batch_size: int, folder: Path, clock: Clock) -> torch.nn.Module:
    lstm, dropout = recipe.lstm, recipe.drop_prob
    stack = {"type": "recurrent", "rnn_type": "lstm", "hidden_size": lstm.width}
    stack["embeddings"] = {"embedding_dim": lstm.vector_width, "dropout": dropout}
    model = {
        "tied_embeddings": True,
        # JoeyNMT 2.3 fails on a one-way encoder. Two directions of half the width are a little less work.
        "encoder": stack | {"num_layers": lstm.n_layers, "hidden_size": lstm.width // 2, "bidirectional": True},
        "decoder": stack | {"attention": "luong", "input_feeding": False, "hidden_dropout": dropout},
    }
    training = {"batch_size": batch_size, "optimizer": "adam", "clip_grad_norm": 1.0}
    # JoeyNMT demands a schedule. This one acts only between epochs.
    training |= {"learning_rate": recipe.optimiser.learning_rate, "scheduling": "exponential"}
    config = {"name": "joey", "model_dir": str(folder), "use_cuda": False, "testing": {}}
    settings = parse_global_args(config | {"data": data, "model": model, "training": training})
    network, pairs, _, _ = prepare(settings, rank=0, mode="train")
    network.register_forward_pre_hook(lambda *_: clock.tick())
    trainer = TrainManager(0, network, folder, settings.device, autocast=settings.autocast, train_args=settings.train)
    with suppress(TimeUpError):
        trainer.train_and_validate(pairs, pairs)
    return network


def compare(recipe: GeneratorRecipe, examples: Sequence[Example], workspace: Workspace, seconds: float) -> None:
    runs = {}
    # JoeyNMT has neither an output layer tied to narrower word vectors nor the injections that add large matrices.
    alike = recipe.copy(update={"lstm": recipe.lstm.copy(update={"tied": False}), "injections": ["dec-rep"]})
    for name, variant in {"Ours, as in the recipe": recipe, "Ours, untied with Dec-rep": alike}.items():
        model, clock = untrained(variant, examples, workspace), Clock(seconds / 2)
        start = time.perf_counter()
        batches = batches_of(model, recipe, examples)
        batching = (time.perf_counter() - start) / len(batches)
        train_ours(model, recipe, batches, workspace, clock)
        runs[name] = model.network, [step + batching for step in clock.steps()]
    size, clock = round(len(examples) / len(batches)), Clock(seconds)
    data = joey_data(model.vocabulary, examples, workspace.folder)
    runs["JoeyNMT"] = train_joey(recipe, data, size, workspace.folder, clock), clock.steps()
    title = f"{workspace.name}: {len(model.vocabulary.tokens)} words, {size} pairs a step"
    print_header(title, "Parameters", "Steps", "Pairs/s, median step", "Times JoeyNMT", "Pairs/s, mean step")
    for name, (network, steps) in runs.items():
        millions, median = sum(one.numel() for one in network.parameters()) / 1e6, statistics.median(steps)
        ratio, mean = statistics.median(clock.steps()) / median, statistics.mean(steps)
        print_row([name, f"{millions:.1f}M", len(steps), round(size / median), f"{ratio:.1f}", round(size / mean)])


def main() -> None:
    parser = parser_with_data(__doc__)
    recipes = [RECIPES / "generator-paper-small.yml", RECIPES / "generator-paper.yml"]
    parser.add_argument("recipes", type=Path, nargs="*", default=recipes)
    parser.add_argument("--pairs", type=int, default=100_000, help="enough to fill the vocabulary")
    parser.add_argument("--seconds", type=float, default=30, help="of JoeyNMT's training; ours gets half")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    logging.disable(logging.WARNING)
    print(f"Threads: {options.threads}")
    for path in options.recipes:
        recipe = read_generator_recipe(path)
        examples = [example for _, example in islice(clean_pairs(recipe, options.data, "train"), options.pairs)]
        with tempfile.TemporaryDirectory() as runs:
            compare(recipe, examples, Workspace(options.data, Path(runs), path.stem), options.seconds)


if __name__ == "__main__":
    main()
