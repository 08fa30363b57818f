"""What a classifier says of one text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Prediction:
    """`ranking` maps every label to its probability, best first.

    `name` is the first of them unless a threshold overrules it; `confidence` is always the probability of `name`.
    """

    name: str
    confidence: float
    ranking: dict[str, float]

    @classmethod
    def from_probabilities(cls, labels: Sequence[str], probabilities: Array) -> "Prediction":
        ranked = sorted(zip(labels, probabilities.tolist(), strict=True), key=lambda pair: -pair[1])
        return cls(*ranked[0], ranking=dict(ranked))

    def overruled_by(self, name: str) -> "Prediction":
        return Prediction(name, self.ranking[name], self.ranking)

    def as_dict(self) -> dict[str, Any]:
        return {"name": self.name, "confidence": self.confidence, "ranking": self.ranking}
