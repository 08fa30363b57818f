"""Trains the seq2seq generator on dialogue whose replies the tagger has labelled."""

import hashlib
import random
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from emotion_models import ReplyGenerator
from emotion_models.folder import ModelFolder
from emotion_models.networks.seq2seq import Seq2seq
from emotion_models.onnx_session import ENCODED, STEP_INPUTS
from emotion_training.corpora.phrasebook import fixed_words, leads
from emotion_training.export import Graph, export
from emotion_training.generator_data import Batch, Batcher, Dialogues, Pair
from emotion_training.generator_networks import build_model, with_inherited_lengths
from emotion_training.loop import fit
from emotion_training.recipes import GeneratorRecipe
from emotion_training.workspace import Workspace

# One label must teach the encoder as much as a whole reply's tokens do.
SITUATION_WEIGHT = 0.3


def train_generator(recipe: GeneratorRecipe, workspace: Workspace, dialogues: Dialogues | None = None) -> ModelFolder:
    recipe = with_inherited_lengths(recipe, workspace)
    dialogues = dialogues or Dialogues(recipe, workspace)
    examples = [pair.example for pair in dialogues.train]
    model = build_model(
        recipe, examples, sorted({pair.emotion for pair in dialogues.train}), workspace, dialogues.moods
    )
    network = model.network
    batches = Batcher(
        model.vocabulary, model.emotions, network.n_outputs, recipe.optimiser.batch_tokens, list(model.moods)
    )
    dev = batches(dialogues.dev, random.Random(0))

    def dev_scores() -> dict[str, float]:
        if not dev:
            return {}
        loss, situation_loss = mean_losses(network, dev)
        return {"loss": loss, "perplexity": perplexity(loss)} | (
            {"situation loss": situation_loss} if dialogues.moods else {}
        )

    fit(
        network,
        lambda rng: batches(dialogues.epoch(rng), rng),
        lambda batch: training_loss(network, batch),
        settings=recipe.optimiser,
        seed=recipe.seed,
        workspace=workspace,
        dev_scores=dev_scores,
        inputs=_hash_of(dialogues.train, model.start_fingerprint),
    )
    settings: dict[str, Any] = {"network": {"seq2seq": model.shape}, "emotions": model.emotions}
    # A list, because the order is the network's and a manifest's keys may be sorted.
    settings["situations"] = [list(item) for item in model.moods.items()]
    settings["leads"] = leads(dialogues.phrases)
    settings |= {"max_tokens": recipe.max_tokens, "n_turns": recipe.n_turns}
    lexicon = model.lexicon.freeing(fixed_words(dialogues.phrases)).learn(
        (" ".join([*one.earlier, one.text]), one.reply) for one in examples
    )
    files = export_generator(network) | model.vocabulary.files() | lexicon.files()
    return ModelFolder(ReplyGenerator.KIND, settings, files)


def training_loss(network: Seq2seq, batch: Batch) -> Tensor:
    of_tokens, of_situations = _losses(network, batch)
    return of_tokens.mean() + SITUATION_WEIGHT * of_situations.mean()


def mean_losses(network: Seq2seq, batches: Sequence[Batch]) -> tuple[float, float]:
    """Of a token, and of a situation."""
    with torch.no_grad():
        of_tokens, of_situations = zip(*(_losses(network, batch) for batch in batches), strict=True)
    return torch.cat(of_tokens).mean().item(), torch.cat(of_situations).mean().item()


def _losses(network: Seq2seq, batch: Batch) -> tuple[Tensor, Tensor]:
    losses: tuple[Tensor, Tensor] = network(*(part.to(network.token_bias.device) for part in batch))
    return losses


def perplexity(loss: float) -> float:
    """Infinite, where `math.exp` would raise."""
    return torch.tensor(loss, dtype=torch.float64).exp().item()


def export_generator(network: Seq2seq) -> dict[str, bytes]:
    ids, zeros = torch.ones(2, 3, dtype=torch.int64), torch.zeros(2, dtype=torch.int64)
    with torch.no_grad():
        state, *parts = network.eval().encode(ids, zeros)
    rows: tuple[str, ...] = ("rows",)
    grid = ("messages", "length")
    step_inputs = [(zeros, rows), (state, rows), (zeros, rows), *((part, grid) for part in parts[:-1])]
    step_inputs.append((parts[-1], grid[:1]))
    graphs = {
        "encoder.onnx": Graph("encode", {"ids": (ids, grid), "emotions": (zeros, grid[:1])}, ("state", *ENCODED)),
        "decoder.onnx": Graph(
            "step", dict(zip(STEP_INPUTS, step_inputs, strict=True)), ("tokens", "scores", "next_state", "attention")
        ),
    }
    return export(network, graphs)


def _hash_of(pairs: Sequence[Pair], start_fingerprint: str) -> str:
    digest = hashlib.sha256(start_fingerprint.encode())
    for _, example, emotion, _ in pairs:
        digest.update(ascii((example.earlier, example.text, example.reply, emotion)).encode())
    return digest.hexdigest()
