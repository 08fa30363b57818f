"""Trains the seq2seq generator on dialogue whose replies the tagger has labelled."""

import hashlib
import random
from collections.abc import Sequence

import torch
from torch import Tensor

from emotion_models import ReplyGenerator
from emotion_models.folder import ModelFolder
from emotion_models.networks.seq2seq import Seq2seq
from emotion_models.onnx_session import ENCODED, STEP_INPUTS
from emotion_training.export import Graph, export
from emotion_training.generator_data import Batch, Batcher, Dialogues, Pair
from emotion_training.generator_networks import build_model
from emotion_training.loop import fit
from emotion_training.recipes import GeneratorRecipe
from emotion_training.workspace import Workspace


def train_generator(recipe: GeneratorRecipe, workspace: Workspace, dialogues: Dialogues | None = None) -> ModelFolder:
    if recipe.start_from:
        earlier = ModelFolder.read(ReplyGenerator.KIND, workspace.model_of(recipe.start_from)).settings
        inherited = {name: earlier[name] for name in ("max_tokens", "n_turns") if name not in recipe.__fields_set__}
        recipe = GeneratorRecipe(**dict(recipe) | inherited)
    dialogues = dialogues or Dialogues(recipe, workspace)
    examples = [pair.example for pair in dialogues.train]
    model = build_model(recipe, examples, sorted({pair.emotion for pair in dialogues.train}), workspace)
    network = model.network
    batches = Batcher(model.vocabulary, model.emotions, network.n_outputs, recipe.optimiser.batch_tokens)
    dev = batches(dialogues.dev, random.Random(0))

    def dev_scores() -> dict[str, float]:
        return {"loss": (loss := mean_loss(network, dev)), "perplexity": perplexity(loss)} if dev else {}

    fit(
        network,
        lambda rng: batches(dialogues.epoch(rng), rng),
        lambda batch: token_losses(network, batch).mean(),
        settings=recipe.optimiser,
        seed=recipe.seed,
        workspace=workspace,
        dev_scores=dev_scores,
        inputs=_hash_of(dialogues.train, model.start_fingerprint),
    )
    settings = {"network": {"seq2seq": model.shape}, "emotions": model.emotions}
    settings |= {"max_tokens": recipe.max_tokens, "n_turns": recipe.n_turns}  # type: ignore[dict-item]
    lexicon = model.lexicon.learn((" ".join([*one.earlier, one.text]), one.reply) for one in examples)
    files = export_generator(network) | model.vocabulary.files() | lexicon.files()
    return ModelFolder(ReplyGenerator.KIND, settings, files)


def token_losses(network: Seq2seq, batch: Batch) -> Tensor:
    losses: Tensor = network(*(part.to(network.token_bias.device) for part in batch))
    return losses


def mean_loss(network: Seq2seq, batches: Sequence[Batch]) -> float:
    with torch.no_grad():
        return torch.cat([token_losses(network, batch) for batch in batches]).mean().item()


def perplexity(loss: float) -> float:
    """Infinite, where `math.exp` would raise."""
    return torch.tensor(loss, dtype=torch.float64).exp().item()


def export_generator(network: Seq2seq) -> dict[str, bytes]:
    ids, zeros = torch.ones(2, 3, dtype=torch.int64), torch.zeros(2, dtype=torch.int64)
    with torch.no_grad():
        state, *parts = network.eval().encode(ids, zeros)
    rows, grid = ("rows",), ("messages", "length")
    step_inputs = [(zeros, rows), (state, rows), (zeros, rows), *((part, grid) for part in parts)]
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
