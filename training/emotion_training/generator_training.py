"""Trains the seq2seq generator on dialogue whose replies the tagger has labelled."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from torch import Tensor
from torch.nn import functional

from emotion_models import ReplyGenerator
from emotion_models.decoding import END, PAD, SPECIAL_TOKENS, START, UNKNOWN
from emotion_models.folder import ModelFolder, json_bytes
from emotion_models.grounding import TOPIC_WORDS, topic_words
from emotion_models.networks.seq2seq import Seq2seq
from emotion_models.reply_generator import padded, source_ids
from emotion_models.text import normalise
from emotion_training.corpora.example import Example
from emotion_training.corpora.sources import dev_examples, draw_examples, training_pools
from emotion_training.export import Graph, export
from emotion_training.label import is_usable, label_replies
from emotion_training.loop import fit
from emotion_training.pretrained import load_pretrained, phrase_vector
from emotion_training.recipes import GeneratorRecipe
from emotion_training.variation import vary
from emotion_training.workspace import Workspace


@dataclass(frozen=True)
class Batch:
    source: Tensor  # [batch, length]
    target: Tensor  # [batch, steps + 1], from the start token to the end token
    emotions: Tensor  # [batch]


def train_generator(recipe: GeneratorRecipe, workspace: Workspace) -> ModelFolder:
    torch.manual_seed(recipe.seed)
    pools = training_pools(recipe, workspace.data, "train", is_usable)
    dev = dev_examples(recipe, workspace.data, is_usable)
    examples = [example for _, pool in pools for example in pool]
    labels = label_replies((example.reply for example in examples + dev), recipe, workspace)
    emotions = sorted({emotion for example in examples if (emotion := labels[example.reply])})
    tokenizer = _train_tokenizer(examples, recipe.network.n_tokens)
    shape: dict[str, Any] = dict(recipe.network) | {"n_tokens": tokenizer.get_vocab_size(), "n_emotions": len(emotions)}
    network = Seq2seq(**shape)
    if recipe.word_vectors:
        _start_from_pretrained_vectors(network, tokenizer, recipe.word_vectors)

    def batches(chosen: Sequence[Example], rng: random.Random) -> list[Batch]:
        rows = [
            (
                source_ids(tokenizer, example.text, recipe.max_tokens),
                [START, *tokenizer.encode(normalise(example.reply)).ids[: recipe.max_tokens - 1], END],
                emotions.index(emotion),
            )
            for example in chosen
            if (emotion := labels[example.reply]) in emotions
        ]
        return _length_buckets(rows, recipe.optimiser.batch_tokens, rng)

    def epoch(rng: random.Random) -> list[Batch]:
        drawn = [(source.vary_prob, one) for source, pool in pools for one in draw_examples(source, pool, rng)]
        return batches(
            [replace(one, text=vary(one.text, rng)) if rng.random() < share else one for share, one in drawn], rng
        )

    fit(
        network,
        epoch,
        lambda batch: _token_losses(network, batch).mean(),
        settings=recipe.optimiser,
        seed=recipe.seed,
        checkpoint=workspace.checkpoint,
        report=lambda: _perplexity(network, batches(dev, random.Random(0))),
    )
    settings = {"network": {"seq2seq": shape}, "emotions": emotions, "max_tokens": recipe.max_tokens}
    files = export_generator(network) | {"tokenizer.json": tokenizer.to_str().encode()}
    files[TOPIC_WORDS] = json_bytes(topic_words((example.text, example.reply) for example in examples))
    return ModelFolder(ReplyGenerator.KIND, settings, files)


def export_generator(network: Seq2seq) -> dict[str, bytes]:
    source, ones = torch.ones(2, 3, dtype=torch.int64), torch.zeros(2, dtype=torch.int64)
    with torch.no_grad():
        memory, state = network.eval().encode(source)
    rows, grid = ("batch",), ("batch", "length")
    step_inputs = {
        "previous": (ones, rows),
        "state": (state, rows),
        "memory": (memory, grid),
        "source": (source, grid),
        "emotions": (ones, rows),
    }
    return export(
        network,
        {
            "encoder.onnx": Graph("encode", {"source": (source, grid)}, ("memory", "state")),
            "decoder.onnx": Graph("step", step_inputs, ("logits", "next_state")),
        },
    )


def _train_tokenizer(examples: Sequence[Example], n_tokens: int) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE(unk_token=SPECIAL_TOKENS[UNKNOWN]))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Metaspace(), pre_tokenizers.Punctuation()])
    tokenizer.decoder = decoders.Metaspace()
    trainer = trainers.BpeTrainer(
        vocab_size=n_tokens, special_tokens=list(SPECIAL_TOKENS), limit_alphabet=150, show_progress=False
    )
    tokenizer.train_from_iterator(
        (normalise(text) for one in examples for text in (one.text.lower(), one.reply)), trainer
    )
    return tokenizer


def _start_from_pretrained_vectors(network: Seq2seq, tokenizer: Tokenizer, name: str) -> None:
    """So that a word seen twice in training is understood through the words that are like it."""
    encoder, their_tokenizer, _ = load_pretrained(name, 1)
    ours = network.tokens.weight.data
    pieces = [tokenizer.id_to_token(index).lstrip("▁") for index in range(len(ours))]
    vectors = torch.stack([phrase_vector(piece, their_tokenizer, encoder.tokens.weight.data) for piece in pieces])
    vectors -= vectors.mean(0)
    reduced = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[: ours.shape[1]].T
    # The random start stays in part, to tell apart tokens that differ only in case or spacing.
    ours.mul_(0.3)[:, : reduced.shape[1]] += functional.normalize(reduced)


def _length_buckets(rows: list[tuple[list[int], list[int], int]], batch_tokens: int, rng: random.Random) -> list[Batch]:
    rng.shuffle(rows)
    rows.sort(key=lambda row: len(row[1]))
    batches, start = [], 0
    while start < len(rows):
        size = max(1, batch_tokens // len(rows[start][1]))
        sources, targets, emotions = zip(*rows[start : start + size], strict=True)
        batches.append(Batch(torch.tensor(padded(sources)), torch.tensor(padded(targets)), torch.tensor(emotions)))
        start += size
    rng.shuffle(batches)
    return batches


def _token_losses(network: Seq2seq, batch: Batch) -> Tensor:
    """Eq. 7, as categorical cross-entropy, for every token that is not padding."""
    outputs, expected = network(batch.source, batch.target[:, :-1], batch.emotions), batch.target[:, 1:]
    real = expected != PAD
    return functional.cross_entropy(network.logits(outputs[real]), expected[real], reduction="none")


def _perplexity(network: Seq2seq, batches: Sequence[Batch]) -> str:
    if not batches:
        return "no dev examples"
    return f"dev perplexity {math.exp(torch.cat([_token_losses(network, batch) for batch in batches]).mean()):.2f}"
