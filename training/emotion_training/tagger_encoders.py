"""Builds the untrained encoder and the tokenizer that an emotion recipe asks for."""

from collections.abc import Sequence
from typing import Any

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

from emotion_models.errors import InputError
from emotion_models.networks.bilstm import BiLstmEncoder
from emotion_models.networks.transformer import TransformerEncoder
from emotion_models.text_encoder import encoder_text
from emotion_training.pretrained import load_pretrained
from emotion_training.recipes import BiLstm, EmotionRecipe
from emotion_training.word_vectors import read_vectors, train_vectors

Encoder = TransformerEncoder | BiLstmEncoder


def build_encoder(recipe: EmotionRecipe, texts: Sequence[str]) -> tuple[Encoder, Tokenizer, dict[str, Any]]:
    """The encoder, its tokenizer, and a description from which torch can rebuild it."""
    if recipe.bilstm and not recipe.transformer:
        return _bilstm(recipe.bilstm, [encoder_text(text) for text in texts], recipe.seed)
    if not recipe.transformer or recipe.bilstm:
        raise InputError("An emotion recipe needs either `transformer` or `bilstm`.")
    encoder, tokenizer, shape = load_pretrained(recipe.transformer.pretrained, recipe.window)
    if recipe.transformer.frozen_layers:
        encoder.positions.requires_grad_(False)
        for module in (encoder.tokens, encoder.norm, *list(encoder.layers)[: recipe.transformer.frozen_layers]):
            module.requires_grad_(False)
    return encoder, tokenizer, {"transformer": shape}


def _bilstm(settings: BiLstm, texts: Sequence[str], seed: int) -> tuple[Encoder, Tokenizer, dict[str, Any]]:
    tokenizer = Tokenizer(models.WordLevel(unk_token="<unk>"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    trainer = trainers.WordLevelTrainer(
        vocab_size=settings.n_words, min_frequency=2, special_tokens=["<unk>", "<s>"], show_progress=False
    )
    tokenizer.train_from_iterator(texts, trainer)
    # The start token keeps an empty text from being an empty sequence.
    tokenizer.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 1)])
    words = [tokenizer.id_to_token(index) for index in range(tokenizer.get_vocab_size())]
    if settings.vectors:
        vectors = read_vectors(settings.vectors, words, seed)
    else:
        lines = [" ".join(word for word, _ in tokenizer.pre_tokenizer.pre_tokenize_str(text.lower())) for text in texts]
        vectors = train_vectors(lines, words, settings.vector_width)
    shape: dict[str, Any] = {"n_tokens": len(words), "vector_width": vectors.shape[1]}
    shape |= {"width": settings.width, "n_layers": settings.n_layers, "drop_prob": settings.drop_prob}
    encoder = BiLstmEncoder(**shape)
    encoder.tokens.load_state_dict({"weight": torch.tensor(vectors)})
    return encoder, tokenizer, {"bilstm": shape}
