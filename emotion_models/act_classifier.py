"""What kind of thing the user said."""

from collections.abc import Iterable, Sequence
from typing import Any

from emotion_models import paper_features
from emotion_models.act_terms import TermRows, Terms, terms_of
from emotion_models.devices import CPU
from emotion_models.folder import FolderPath, ModelFolder
from emotion_models.forest import Forest
from emotion_models.linear_head import LinearHead
from emotion_models.pos_tagging import load_pos_tagger
from emotion_models.prediction import Array, Prediction
from emotion_models.text import as_list
from emotion_models.text_encoder import TextEncoder

TERMS = "terms.json"
PAPER_TABLES = "paper_tables.json"
# Brings the encoder's features to about the length of the sparse ones, so that one penalty suits both.
ENCODER_SCALE = 0.1


class ActClassifier:
    KIND = "act"

    def __init__(self, folder: ModelFolder, threads: int = 1, device: str = CPU) -> None:
        self._encoder = TextEncoder.shared(folder, threads, device) if "network" in folder.settings else None
        self._families = folder.settings["features"]
        self._tagger = load_pos_tagger(folder)
        self._paper_tables = folder.json(PAPER_TABLES) if PAPER_TABLES in folder.files else None
        self.columns = {} if self._paper_tables else {term: column for column, term in enumerate(folder.json(TERMS))}
        self.head = Forest.read(folder) if folder.settings["classifier"] == "forest" else LinearHead.read(folder, "act")
        self.labels = self.head.labels

    @classmethod
    def load(cls, folder: FolderPath | None = None, *, device: str = CPU, threads: int = 1) -> "ActClassifier":
        """Load a model folder, or the shipped model."""
        return cls(ModelFolder.read(cls.KIND, folder), threads, device)

    def predict(self, texts: Iterable[str]) -> list[Prediction]:
        probabilities = self.head.probabilities(self.features(as_list(texts)))
        return [Prediction.from_probabilities(self.labels, row) for row in probabilities]

    def features(self, texts: Sequence[str]) -> Any:
        """[texts, features]: dense for the paper's model, and otherwise sparse."""
        if not self._paper_tables:
            return TermRows(self.terms(texts), self.columns, self.encoded(texts))
        stop_words = frozenset(self._paper_tables["stop_words"])
        sentences = [paper_features.analyse(text, self._tagger, stop_words) for text in texts]
        return paper_features.feature_matrix(sentences, self._paper_tables["frequent_triplets"])

    def encoded(self, texts: Sequence[str]) -> Array | None:
        return ENCODER_SCALE * self._encoder.last_windows(texts) if self._encoder else None

    def terms(self, texts: Sequence[str]) -> list[Terms]:
        return [terms_of(text, self._families, self._tagger) for text in texts]
