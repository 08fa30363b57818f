"""Loads a BERT, DistilBERT or RoBERTa model, from Hugging Face or a folder, into the project's own encoder."""

import json
import math
import unicodedata
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Regex, Tokenizer, pre_tokenizers
from torch import Tensor

from emotion_models.labels import require_one_of
from emotion_models.networks.transformer import TransformerEncoder

_LAYER_PARTS = {
    "attention_out": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "out_norm": "output.LayerNorm",
}
_DISTILBERT_PARTS = {
    "transformer.": "encoder.",
    "q_lin": "self.query",
    "k_lin": "self.key",
    "v_lin": "self.value",
    "out_lin": "output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
}
_EMOJI_RANGES = ((0x2600, 0x27C0), (0x1F300, 0x1F650), (0x1F680, 0x1F700), (0x1F900, 0x1FB00))


def load_pretrained(name: str, n_positions: int) -> tuple[TransformerEncoder, Tokenizer, dict[str, Any]]:
    """The encoder, its tokenizer, and the arguments that rebuild the encoder."""
    config = json.loads(_file(name, "config.json").read_bytes())
    family = require_one_of(config["model_type"], ("bert", "distilbert", "roberta"), "model type")
    theirs = {
        key.removeprefix(f"{family}."): value for key, value in load_file(_file(name, "model.safetensors")).items()
    }
    if family == "distilbert":
        config, theirs = _as_bert(config, theirs)
    tokenizer = Tokenizer.from_file(str(_file(name, "tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokens = theirs["embeddings.word_embeddings.weight"]
    if family != "roberta":  # RoBERTa's byte-level vocabulary can spell any emoji.
        tokenizer, tokens = _with_emoji(tokenizer, tokens)
    first = 2 if family == "roberta" else 0
    positions = theirs["embeddings.position_embeddings.weight"][first : first + n_positions]
    ours = {
        "tokens.weight": tokens,
        "positions": positions + theirs["embeddings.token_type_embeddings.weight"][0],
        "pooling.query": torch.zeros(config["hidden_size"]),
    }
    for kind in ("weight", "bias"):
        ours[f"norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
        for layer in range(config["num_hidden_layers"]):
            parts = [
                theirs[f"encoder.layer.{layer}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")
            ]
            ours[f"layers.{layer}.query_key_value.{kind}"] = torch.cat(parts)
            for our_part, their_part in _LAYER_PARTS.items():
                ours[f"layers.{layer}.{our_part}.{kind}"] = theirs[f"encoder.layer.{layer}.{their_part}.{kind}"]
    shape = {
        "n_tokens": len(tokens),
        "n_positions": n_positions,
        "width": config["hidden_size"],
        "n_layers": config["num_hidden_layers"],
        "n_heads": config["num_attention_heads"],
        "inner_width": config["intermediate_size"],
        "epsilon": config["layer_norm_eps"],
    }
    encoder = TransformerEncoder(**shape)
    encoder.load_state_dict(ours)
    return encoder, tokenizer, shape


def phrase_vector(phrase: str, tokenizer: Tokenizer, vectors: Tensor) -> Tensor:
    """The sum of a phrase's token vectors, at about the length of one."""
    ids = tokenizer.encode(phrase, add_special_tokens=False).ids
    return vectors[ids].sum(0) / math.sqrt(max(len(ids), 1))


def _as_bert(config: dict[str, Any], weights: dict[str, Tensor]) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """DistilBERT is BERT under other names, with no token types."""
    renamed = {"embeddings.token_type_embeddings.weight": torch.zeros(1, config["dim"])}
    for key, value in weights.items():
        for theirs, berts in _DISTILBERT_PARTS.items():
            key = key.replace(theirs, berts)
        renamed[key] = value
    sizes = {"hidden_size": "dim", "num_hidden_layers": "n_layers", "num_attention_heads": "n_heads"}
    sizes["intermediate_size"] = "hidden_dim"
    return {berts: config[theirs] for berts, theirs in sizes.items()} | {"layer_norm_eps": 1e-12}, renamed


def _file(name: str, file: str) -> Path:
    return Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))


def _with_emoji(tokenizer: Tokenizer, vectors: Tensor) -> tuple[Tokenizer, Tensor]:
    """Give each emoji a token, which starts out meaning what the emoji's Unicode name says."""
    description = json.loads(tokenizer.to_str())
    vocabulary = description["model"]["vocab"]
    added: list[Tensor] = []
    for emoji in (chr(code) for bounds in _EMOJI_RANGES for code in range(*bounds)):
        if emoji not in vocabulary:
            vocabulary[emoji] = len(vectors) + len(added)
            added.append(phrase_vector(unicodedata.name(emoji, "emoji"), tokenizer, vectors))
    extended = Tokenizer.from_str(json.dumps(description))
    each_emoji = pre_tokenizers.Split(Regex("[\u2600-\u27bf\U0001f300-\U0001faff]"), "isolated")
    extended.pre_tokenizer = pre_tokenizers.Sequence([tokenizer.pre_tokenizer, each_emoji])
    return extended, torch.cat([vectors, torch.stack(added)])
