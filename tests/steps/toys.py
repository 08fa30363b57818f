"""A tiny world in which one word carries each emotion, so that small networks learn it in seconds."""

import json
import os
import subprocess
import sys

import torch
import yaml
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

CUES = {"joy": "glad", "anger": "cross", "fear": "scared"}
THINGS = ["book", "car", "dog", "door", "key", "lamp", "map", "pen", "ring", "shoe"]
OPENERS = ("so", "well", "listen", "hey", "hm", "look", "now", "ok", "well now", "so listen now")
LABELLED = [
    (f"{who} {cue} about the {thing}", name) for name, cue in CUES.items() for thing in THINGS for who in ("i am", "so")
]
BILSTM = {"vector_width": 16, "width": 16, "n_layers": 2, "drop_prob": 0.1}
TAGGER_OPTIMISER = {"epochs": 12, "learning_rate": 0.02, "batch_tokens": 64}
GENERATOR = {
    "kind": "generator",
    "lstm": {"vectors": "words.vec", "width": 24},
    "drop_prob": 0,
    "optimiser": {"epochs": 1, "learning_rate": 0.02, "batch_tokens": 256},
    "tagger": "tagger",
    "max_tokens": 10,
    "sources": [{"file": "pairs.tsv"}],
}


def reply(emotion, thing):
    return f"So {CUES[emotion]} about the {thing}."


PAIRS = [(f"{opener} the {thing}", reply(name, thing)) for opener in OPENERS for thing in THINGS for name in CUES]


def write_table(path, header, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in [header.split(), *rows]), "utf-8")


class Project:
    """A folder with dialogue, recipes and runs."""

    def __init__(self, folder):
        self.folder, self.runs = folder, folder / "runs"
        write_table(folder / "pairs.tsv", "text reply", PAIRS)
        (folder / "words.vec").write_text("0 16\n")  # Every word starts at random.

    def recipe(self, name="toy", base=GENERATOR, **changes):
        """Writes a recipe, and returns the arguments with which a step runs it."""
        settings = base | changes | {"optimiser": base["optimiser"] | changes.get("optimiser", {})}
        (path := self.folder / f"{name}.yml").write_text(yaml.safe_dump(settings))
        return [str(path), "--runs", str(self.runs), "--data", str(self.folder), "--device", "cpu"]

    def model(self, name="toy"):
        return self.runs / name / "model"


def python(*arguments, **environment):
    """Runs Python on one thread, as the tests' own process does, so that both round alike."""
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | environment
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=600)


def write_tiny_bert(folder):
    """A folder in Hugging Face's layout, with random weights."""
    texts = " ".join([*(text for text, _ in LABELLED), *OPENERS, ". bus kite"])
    words = ["[UNK]", "[CLS]", "[PAD]", "[SEP]", *sorted(set(texts.split()))]
    tokenizer = Tokenizer(models.WordPiece({word: index for index, word in enumerate(words)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing(single="[CLS] $A", special_tokens=[("[CLS]", 1)])
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    sizes = {"word": len(words), "position": 96, "token_type": 2}
    weights = {f"embeddings.{name}_embeddings.weight": torch.randn(rows, 16) for name, rows in sizes.items()}
    attention = [f"attention.{part}" for part in ("self.query", "self.key", "self.value", "output.dense")]
    for name in (f"encoder.layer.0.{part}" for part in (*attention, "intermediate.dense", "output.dense")):
        weights |= {f"{name}.weight": torch.randn(16, 16) / 8, f"{name}.bias": torch.zeros(16)}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        weights |= {f"{name}.LayerNorm.weight": torch.ones(16), f"{name}.LayerNorm.bias": torch.zeros(16)}
    save_file(weights, folder / "model.safetensors")
    config = {"model_type": "bert", "hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    (folder / "config.json").write_text(json.dumps(config | {"num_attention_heads": 2, "layer_norm_eps": 1e-12}))
    return str(folder)
