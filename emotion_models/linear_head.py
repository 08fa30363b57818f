"""The last layer of a classifier, kept outside the network so that it can be refitted without torch."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from emotion_models.folder import ModelFolder, array_bytes, json_bytes
from emotion_models.prediction import Array


def softmax(logits: Array) -> Array:
    exponentials: Array = np.exp(logits - logits.max(axis=-1, keepdims=True))
    exponentials /= exponentials.sum(axis=-1, keepdims=True)
    return exponentials


@dataclass(frozen=True)
class LinearHead:
    """`weight` is [features, labels] and `bias` is [labels]. A multi-label head scores each label on its own."""

    labels: tuple[str, ...]
    weight: Array
    bias: Array
    multi_label: bool = False

    @classmethod
    def read(cls, folder: ModelFolder, task: str) -> "LinearHead":
        arrays, about = folder.arrays(f"{task}_head.safetensors"), folder.json(f"{task}_head.json")
        return cls(tuple(about["labels"]), arrays["weight"], arrays["bias"], about["multi_label"])

    def files(self, task: str) -> dict[str, bytes]:
        arrays = {"weight": self.weight.astype(np.float32), "bias": self.bias.astype(np.float32)}
        return {
            f"{task}_head.safetensors": array_bytes(arrays),
            f"{task}_head.json": json_bytes({"labels": self.labels, "multi_label": self.multi_label}),
        }

    def logits(self, features: Any) -> Array:
        """`features` is a dense or sparse matrix [texts, features]."""
        return np.asarray(features @ self.weight + self.bias)

    def probabilities(self, features: Any) -> Array:
        logits = self.logits(features)
        return np.asarray(0.5 + 0.5 * np.tanh(logits / 2)) if self.multi_label else softmax(logits)
