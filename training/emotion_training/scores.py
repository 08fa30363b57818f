"""Classification scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import confusion_matrix, precision_recall_curve, precision_recall_fscore_support

N_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Scores:
    """Macro-F1 is the mean over the labels that the test set has. Predicting any other label is simply wrong."""

    accuracy: float
    macro_f1: float
    classes: dict[str, tuple[float, float, float, int]]  # precision, recall, F1, support
    labels: list[str]
    confusion: list[list[int]]  # [true, predicted], over `labels`

    @classmethod
    def of(cls, expected: Sequence[str], predicted: Sequence[str]) -> "Scores":
        present = sorted(set(expected))
        columns = precision_recall_fscore_support(expected, predicted, labels=present, zero_division=0)
        classes = dict(zip(present, zip(*(column.tolist() for column in columns), strict=True), strict=True))
        labels = present + sorted(set(predicted) - set(present))
        confusion = confusion_matrix(expected, predicted, labels=labels)
        return cls(
            float(confusion.trace() / confusion.sum()), float(columns[2].mean()), classes, labels, confusion.tolist()
        )

    def table(self) -> str:
        width = max(5, *map(len, self.classes))
        lines = [f"{'label':{width}}  precision  recall      F1  examples"]
        lines += [
            f"{name:{width}}  {p:9.3f}  {r:6.3f}  {f1:6.3f}  {n:8}" for name, (p, r, f1, n) in self.classes.items()
        ]
        return "\n".join([*lines, f"accuracy {self.accuracy:.3f}, macro-F1 {self.macro_f1:.3f}"])


def precision_at_recall(is_positive: Sequence[bool], probabilities: Sequence[float], recall: float) -> float:
    """The precision at the highest threshold that reaches `recall`."""
    precisions, recalls, _ = precision_recall_curve(is_positive, probabilities)
    return float(precisions[recalls >= recall][-1])


def calibration_error(is_right: Sequence[bool], confidences: Sequence[float]) -> float:
    """The mean gap between confidence and accuracy, over equal bins of confidence."""
    bins = np.minimum(np.multiply(confidences, N_CALIBRATION_BINS).astype(int), N_CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, is_right))).sum() / len(bins))
