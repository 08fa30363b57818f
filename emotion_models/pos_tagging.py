"""Words, part-of-speech tags and word roots, from NLTK's perceptron or from a spaCy pipeline."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Protocol

import numpy as np

from emotion_models.errors import ModelError
from emotion_models.folder import ModelFolder

PERCEPTRON = "pos_tagger.json"
# Splits clitics as the Penn Treebank does: "don't" is "do" and "n't".
_TOKEN = re.compile(r"\w+?(?=n't\b)|n't\b|'(?:s|m|d|re|ve|ll)\b|\w+|\.{2,}|\S", re.IGNORECASE)


def tokenise(text: str) -> list[str]:
    return _TOKEN.findall(text)


class PosTagger(Protocol):
    def tags(self, tokens: Sequence[str]) -> list[str]: ...

    def roots(self, tokens: Sequence[str]) -> list[str]: ...


class _RowPerceptron:
    """Stands in for NLTK's, which adds its weights one by one. A feature's weights become a row when first used."""

    def __init__(self, weights: Mapping[str, Mapping[str, float]], tags: Iterable[str]) -> None:
        self._weights, self._tags = weights, sorted(tags, reverse=True)  # NLTK gives a tie to the later tag.
        self._row = cache(lambda feature: np.array([weights[feature].get(tag, 0.0) for tag in self._tags]))

    def predict(self, features: Iterable[str], _: bool) -> tuple[str, None]:
        rows = [self._row(feature) for feature in features if feature in self._weights]
        return self._tags[np.add.reduce(rows).argmax() if rows else 0], None


class NltkTagger:
    """Its weights are in the model folder, and its roots are stems, so NLTK downloads nothing."""

    def __init__(self, folder: ModelFolder) -> None:
        # Importing NLTK takes most of a second, which a user of the emotion tagger alone need not pay.
        from nltk.stem.snowball import EnglishStemmer
        from nltk.tag.perceptron import PerceptronTagger

        self._tagger = PerceptronTagger.decode_json_obj(folder.json(PERCEPTRON))
        self._tagger.model = _RowPerceptron(self._tagger.model.weights, self._tagger.model.classes)
        self._stemmer = EnglishStemmer()

    def tags(self, tokens: Sequence[str]) -> list[str]:
        return [tag for _, tag in self._tagger.tag(tokens)]

    def roots(self, tokens: Sequence[str]) -> list[str]:
        return [self._stemmer.stem(token) for token in tokens]


class SpacyTagger:
    """`pipeline` is the name or the folder of a spaCy pipeline. Its roots are lemmas."""

    def __init__(self, pipeline: str) -> None:
        try:
            import spacy

            self._nlp = spacy.load(pipeline, exclude=["parser", "ner", "senter"])
        except (ImportError, OSError) as error:
            raise ModelError(f"This model needs spaCy and its pipeline '{pipeline}': install both.") from error
        self._doc = spacy.tokens.Doc

    def tags(self, tokens: Sequence[str]) -> list[str]:
        return self.tags_of_many([tokens])[0]

    def tags_of_many(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        docs = self._nlp.pipe(self._doc(self._nlp.vocab, list(tokens)) for tokens in sentences)
        return [[token.tag_ for token in doc] for doc in docs]

    def roots(self, tokens: Sequence[str]) -> list[str]:
        return [token.lemma_ or token.text for token in self._nlp(self._doc(self._nlp.vocab, list(tokens)))]


def load_pos_tagger(folder: ModelFolder) -> PosTagger:
    return SpacyTagger(folder.settings["spacy"]) if "spacy" in folder.settings else NltkTagger(folder)


def triplets(tags: Sequence[str]) -> list[str]:
    return ["-".join(tags[start : start + 3]) for start in range(len(tags) - 2)]
