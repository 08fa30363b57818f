"""Builds the network that a generator recipe asks for: the paper's LSTM, a pretrained encoder, or a trained model."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor

from emotion_models import ReplyGenerator
from emotion_models.errors import InputError
from emotion_models.folder import ModelFolder
from emotion_models.grounding import Lexicon
from emotion_models.networks.seq2seq import Seq2seq
from emotion_models.networks.torch_runtime import stored_network
from emotion_models.networks.transformer import TransformerStack
from emotion_models.text import normalise
from emotion_models.vocabulary import WORD, Vocabulary, names_in
from emotion_training.corpora.example import Example
from emotion_training.pretrained import load_pretrained
from emotion_training.recipes import GeneratorRecipe, Lstm
from emotion_training.word_vectors import read_vectors, train_vectors
from emotion_training.workspace import Workspace

SPECIAL_TOKENS = ("[PAD]", "[CLS]", "[SEP]", "[UNK]")
# A copying network may generate a token that this many replies use unprompted. It can only copy any other, so it
# cannot bring up a topic that the user did not.
MIN_UNPROMPTED_USES = 3
VECTOR_LINES = 100_000


@dataclass(frozen=True)
class Start:
    """What a network is built from. `weights` may cover only some of its parameters, or their first rows."""

    shape: dict[str, Any]
    tokenizer: Tokenizer
    weights: dict[str, Tensor]
    folder: ModelFolder | None = None


@dataclass(frozen=True)
class Model:
    network: Seq2seq
    shape: dict[str, Any]
    vocabulary: Vocabulary
    emotions: list[str]
    moods: dict[str, str]  # of its situations
    lexicon: Lexicon  # of the model that it started from
    start_fingerprint: str  # of that model too


def with_inherited_lengths(recipe: GeneratorRecipe, workspace: Workspace) -> GeneratorRecipe:
    """A recipe that fine-tunes a model reads as many turns and tokens as that did, unless it says otherwise."""
    names = {"max_tokens", "n_turns"} - recipe.__fields_set__
    if not (recipe.start_from and names):
        return recipe
    earlier = ModelFolder.read(ReplyGenerator.KIND, workspace.model_of(recipe.start_from)).settings
    return GeneratorRecipe(**dict(recipe) | {name: earlier[name] for name in names})


def build_model(
    recipe: GeneratorRecipe,
    examples: Sequence[Example],
    emotions: list[str],
    workspace: Workspace,
    moods: dict[str, str],
) -> Model:
    start = _start(recipe, examples, workspace)
    if start.shape.get("copies"):
        start = _with_outputs_for(examples, start)
    capitals, lexicon, fingerprint = _capitals(examples), Lexicon(), ""
    if start.folder:
        fingerprint = start.folder.fingerprint()
        capitals |= Vocabulary.read(start.folder).capitals
        emotions, lexicon = start.folder.settings["emotions"], Lexicon.read(start.folder)
        moods = dict(start.folder.settings["situations"]) or moods
    injections = start.shape.get("injections", ["dec-rep"]) if recipe.injections is None else recipe.injections
    if len(set(injections)) < len(injections):
        raise InputError("`injections` names the same one twice.")
    shape: dict[str, Any] = {**start.shape, "n_emotions": len(emotions), "injections": injections}
    shape |= {"drop_prob": recipe.drop_prob, "n_situations": len(moods)}
    if "transformer" in shape and shape["transformer"]["n_positions"] < _longest_source(recipe):
        raise InputError("`max_tokens` and `n_turns` ask for more than the model to start from can read.")
    torch.manual_seed(recipe.seed)
    network = Seq2seq(**shape)
    for name, value in network.state_dict().items():
        if name in start.weights:
            value[: len(start.weights[name])] = start.weights[name]
    if isinstance(network.encoder, TransformerStack):
        # Fixed vectors keep the words that training never shows as well understood as those it does.
        network.tokens.requires_grad_(False)
        network.encoder.freeze(recipe.transformer.frozen_layers if recipe.transformer else 0)
    vocabulary = Vocabulary(start.tokenizer, capitals, recipe.max_tokens, recipe.n_turns)
    return Model(network, shape, vocabulary, emotions, moods, lexicon, fingerprint)


def _start(recipe: GeneratorRecipe, examples: Sequence[Example], workspace: Workspace) -> Start:
    if sum(map(bool, (recipe.lstm, recipe.transformer, recipe.start_from))) != 1:
        raise InputError("A generator recipe needs one of `lstm`, `transformer` and `start_from`.")
    if recipe.start_from:
        folder = ModelFolder.read(ReplyGenerator.KIND, workspace.model_of(recipe.start_from))
        shape, tokenizer = folder.settings["network"]["seq2seq"], Vocabulary.read(folder).tokenizer
        return Start(shape, tokenizer, stored_network(folder).state_dict(), folder)
    if recipe.lstm:
        return _lstm(recipe.lstm, examples, recipe.seed)
    assert recipe.transformer
    encoder, tokenizer, stack = load_pretrained(recipe.transformer.pretrained, _longest_source(recipe))
    if not isinstance(tokenizer.model, models.WordPiece) or tokenizer.normalizer.normalize_str("A") != "a":
        raise InputError(f"{recipe.transformer.pretrained} must have an uncased WordPiece vocabulary, as BERT has.")
    shape = {"n_tokens": stack.pop("n_tokens"), "n_outputs": 0, "vector_width": stack["width"], "width": stack["width"]}
    weights = {f"encoder.{name}": value for name, value in encoder.state_dict().items()}
    weights["tokens.weight"] = encoder.tokens.weight.data
    return Start(shape | {"transformer": stack, "copies": True}, tokenizer, weights)


def _longest_source(recipe: GeneratorRecipe) -> int:
    """With the start token, each turn's end token, and room for Enc-bef and Enc-aft."""
    return recipe.max_tokens + (recipe.n_turns - 1) * (recipe.max_tokens // 2) + recipe.n_turns + 3


def _lstm(settings: Lstm, examples: Sequence[Example], seed: int) -> Start:
    normaliser, splitter = (
        normalizers.Lowercase(),
        pre_tokenizers.Split(Regex(r"\w+('\w+)*|\S"), "removed", invert=True),
    )
    texts = dict.fromkeys(normalise(text).lower() for one in examples for text in (one.text, one.reply))
    lines = [" ".join(word for word, _ in splitter.pre_tokenize_str(text)) for text in texts]
    counts = Counter(word for line in lines for word in line.split())
    words = [*SPECIAL_TOKENS, *(word for word, _ in counts.most_common(settings.n_words))]
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, SPECIAL_TOKENS[-1]))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normaliser, splitter
    if settings.vectors:
        vectors = torch.tensor(read_vectors(settings.vectors, words, seed))
    else:
        vectors = torch.tensor(train_vectors(lines[:: len(lines) // VECTOR_LINES + 1], words, settings.vector_width))
    vectors -= vectors.mean(0)
    shape = {"n_tokens": len(words), "n_outputs": len(words), "vector_width": vectors.shape[1], "width": settings.width}
    shape |= {"n_lstm_layers": settings.n_layers, "tied": settings.tied}
    return Start(shape, tokenizer, {"tokens.weight": vectors / (vectors.std() + 1e-6)})


def _with_outputs_for(examples: Sequence[Example], start: Start) -> Start:
    """Move the tokens that the replies need to the front of the vocabulary, after those that are there already."""
    description = json.loads(start.tokenizer.to_str()) | {"post_processor": None, "added_tokens": []}
    tokenizer, old_ids = Tokenizer.from_str(json.dumps(description)), description["model"]["vocab"]
    uses: Counter[str] = Counter()
    for one in examples:
        said = tokenizer.encode(normalise(" ".join([*one.earlier, one.text]))).tokens
        uses.update(set(tokenizer.encode(normalise(one.reply)).tokens).difference(said))
    old = sorted(old_ids, key=old_ids.__getitem__)
    needed = sorted(token for token, count in uses.items() if count >= MIN_UNPROMPTED_USES)
    outputs = dict.fromkeys([*SPECIAL_TOKENS, *old[: start.shape["n_outputs"]], *needed])
    order = list(outputs | dict.fromkeys(old))
    description["model"]["vocab"] = {token: index for index, token in enumerate(order)}
    weights = start.weights | {"tokens.weight": start.weights["tokens.weight"][[old_ids[token] for token in order]]}
    # Words of like meaning start with like output vectors.
    weights.setdefault("projection.weight", weights["tokens.weight"][: len(outputs)])
    return Start(
        start.shape | {"n_outputs": len(outputs)}, Tokenizer.from_str(json.dumps(description)), weights, start.folder
    )


def _capitals(examples: Sequence[Example]) -> dict[str, str]:
    """The words that, within a reply's sentences, more often have a capital than not."""
    spellings: Mapping[str, Counter[str]] = defaultdict(Counter)
    for one in examples:
        for spelling in [*names_in(one.reply).values(), *filter(str.islower, WORD.findall(one.reply))]:
            spellings[spelling.lower()][spelling] += 1
    usual = {word: counts.most_common(1)[0] for word, counts in sorted(spellings.items())}
    return {word: spelling for word, (spelling, count) in usual.items() if spelling != word and count > 1} | {"i": "I"}
