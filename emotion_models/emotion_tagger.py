"""Emotion, risk and language of a message, from one pass of one encoder."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from emotion_models.devices import CPU
from emotion_models.errors import InputError
from emotion_models.folder import FolderPath, ModelFolder
from emotion_models.labels import NEUTRAL
from emotion_models.linear_head import LinearHead
from emotion_models.prediction import Array, Prediction
from emotion_models.text import as_list
from emotion_models.text_encoder import TextEncoder

# Missing a crisis costs far more than a needless offer of help, so it need not be the likeliest label.
CRISIS_THRESHOLD = 0.2


@dataclass(frozen=True)
class Reading:
    """`risk` is None for a model with no risk head, such as the paper's."""

    emotion: Prediction
    risk: Prediction | None
    is_english: bool


class EmotionTagger:
    KIND = "emotion"

    def __init__(
        self, folder: ModelFolder, min_confidence: float | None = None, encoder: TextEncoder | None = None
    ) -> None:
        self.min_confidence = folder.settings["min_confidence"] if min_confidence is None else min_confidence
        if type(self.min_confidence) not in (int, float) or not 0 <= self.min_confidence <= 1:
            raise InputError(f"min_confidence must be a number from 0 to 1, not {min_confidence!r}.")
        self.encoder = encoder or TextEncoder.shared(folder)
        self.heads = {task: LinearHead.read(folder, task) for task in folder.settings["tasks"]}
        # The paper's tagger has no neutral class: there, only the threshold gives neutral.
        self.labels = tuple(dict.fromkeys((*self.heads["emotion"].labels, NEUTRAL)))

    @classmethod
    def load(
        cls,
        folder: FolderPath | None = None,
        *,
        min_confidence: float | None = None,
        device: str = CPU,
        threads: int = 1,
    ) -> "EmotionTagger":
        """Load a model folder, or the shipped model. Below `min_confidence` the tagger says neutral."""
        model = ModelFolder.read(cls.KIND, folder)
        return cls(model, min_confidence, TextEncoder.shared(model, threads, device))

    def predict(self, texts: Iterable[str]) -> list[Prediction]:
        return [reading.emotion for reading in self.read(texts)]

    def read(self, texts: Iterable[str]) -> list[Reading]:
        if not (encoded := self.encoder.encode(as_list(texts))):
            return []
        features, bounds = np.concatenate(encoded), accumulate(map(len, encoded), initial=0)
        rows = {task: head.probabilities(features) for task, head in self.heads.items()}
        return [self._reading({task: rows[task][start:end] for task in rows}) for start, end in pairwise(bounds)]

    def _reading(self, windows: Mapping[str, Array]) -> Reading:
        """From one text's probabilities [windows, labels] for each task."""
        english = float(windows["language"][:, 0].mean()) if "language" in windows else 1.0
        risk = self._risk(windows["risk"]) if "risk" in windows else None
        return Reading(self._emotion(windows["emotion"], english), risk, english >= 0.5)

    def _emotion(self, windows: Array, english: float) -> Prediction:
        if NEUTRAL not in self.heads["emotion"].labels:
            windows = np.hstack([windows, np.zeros((len(windows), 1))])
        neutral = self.labels.index(NEUTRAL)
        # Feeling in any part of a long message counts; the plain parts around it do not dilute it.
        strongest = np.delete(windows, neutral, axis=1).max(axis=1).argmax() if len(windows) > 1 else 0
        probabilities = english * windows[strongest]
        probabilities[neutral] += 1 - english
        prediction = Prediction.from_probabilities(self.labels, probabilities)
        return prediction.overruled_by(NEUTRAL) if prediction.confidence < self.min_confidence else prediction

    def _risk(self, windows: Array) -> Prediction:
        labels = self.heads["risk"].labels
        crisis = windows[:, labels.index("crisis")]
        if crisis.max() >= CRISIS_THRESHOLD:
            return Prediction.from_probabilities(labels, windows[crisis.argmax()]).overruled_by("crisis")
        return Prediction.from_probabilities(labels, windows[windows[:, labels.index("none")].argmin()])
