"""Builds the encoder and the tokenizer that an emotion recipe asks for."""

from collections.abc import Sequence
from typing import Any

import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

from emotion_models.errors import InputError
from emotion_models.folder import ModelFolder
from emotion_models.networks.bilstm import BiLstmEncoder
from emotion_models.networks.torch_runtime import stored_network
from emotion_models.networks.transformer import TransformerEncoder
from emotion_models.text_encoder import encoder_text
from emotion_training.pretrained import load_pretrained
from emotion_training.recipes import BiLstm, EmotionRecipe
from emotion_training.word_vectors import read_vectors, train_vectors

Encoder = TransformerEncoder | BiLstmEncoder
PUNCTUATION = r"""[.,;:!?'"()*-]"""


def build_encoder(
    recipe: EmotionRecipe, texts: Sequence[str], start: ModelFolder | None
) -> tuple[Encoder, Tokenizer, dict[str, Any]]:
    """The encoder, its tokenizer, and a description from which torch can rebuild it."""
    if sum(map(bool, (recipe.transformer, recipe.bilstm, start))) != 1:
        raise InputError("An emotion recipe needs one of `transformer`, `bilstm` and `start_from`.")
    if start:
        if recipe.window > start.settings["window"]:
            raise InputError(f"`window` can be at most {start.settings['window']}, as in the model to start from.")
        return (
            stored_network(start),
            Tokenizer.from_str(start.files["tokenizer.json"].decode()),
            start.settings["network"],
        )
    if recipe.bilstm:
        return _bilstm(recipe.bilstm, [encoder_text(text) for text in texts], recipe.seed)
    assert recipe.transformer
    encoder, tokenizer, shape = load_pretrained(recipe.transformer.pretrained, recipe.window)
    if recipe.transformer.frozen_layers:
        encoder.tokens.requires_grad_(False)
        encoder.freeze(recipe.transformer.frozen_layers)
    return encoder, tokenizer, {"transformer": shape}


def _bilstm(settings: BiLstm, texts: Sequence[str], seed: int) -> tuple[Encoder, Tokenizer, dict[str, Any]]:
    tokenizer = Tokenizer(models.WordLevel(unk_token="<unk>"))
    # CBET's tweets have lost most of their punctuation, so in other text it would be a stream of unknown words.
    tokenizer.normalizer = normalizers.Sequence([normalizers.Lowercase(), normalizers.Replace(Regex(PUNCTUATION), " ")])
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    trainer = trainers.WordLevelTrainer(
        vocab_size=settings.n_words, min_frequency=2, special_tokens=["<unk>", "<s>"], show_progress=False
    )
    tokenizer.train_from_iterator(texts, trainer)
    # The start token keeps an empty text from being an empty sequence.
    tokenizer.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 1)])
    words = [str(tokenizer.id_to_token(index)) for index in range(tokenizer.get_vocab_size())]
    if settings.vectors:
        vectors = read_vectors(settings.vectors, words, seed)
    else:
        splits = (tokenizer.pre_tokenizer.pre_tokenize_str(tokenizer.normalizer.normalize_str(text)) for text in texts)
        lines = [" ".join(word for word, _ in split) for split in splits]
        vectors = train_vectors(lines, words, settings.vector_width)
    shape: dict[str, Any] = {"n_tokens": len(words), "vector_width": vectors.shape[1]}
    shape |= {"width": settings.width, "n_layers": settings.n_layers, "drop_prob": settings.drop_prob}
    encoder = BiLstmEncoder(**shape)
    encoder.tokens.load_state_dict({"weight": torch.tensor(vectors)})
    return encoder, tokenizer, {"bilstm": shape}
