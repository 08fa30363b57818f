"""Temperature scaling, which makes a classifier's confidence match how often it is right."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar

from emotion_models.linear_head import LinearHead, softmax

MIN_EXAMPLES = 50


def calibrated(head: LinearHead, features: Any, labels: Sequence[str]) -> LinearHead:
    """`head`, scaled to fit held-out examples. Too few of them leave it as it is."""
    rows = [row for row, label in enumerate(labels) if label in head.labels]
    if head.multi_label or len(rows) < MIN_EXAMPLES:
        return head
    logits = head.logits(features)[rows].astype(np.float64)
    right = (np.arange(len(rows)), [head.labels.index(labels[row]) for row in rows])
    scale = minimize_scalar(
        lambda scale: -np.log(softmax(scale * logits)[right] + 1e-12).mean(), bounds=(0.2, 8), method="bounded"
    ).x
    return replace(head, weight=head.weight * np.float32(scale), bias=head.bias * np.float32(scale))
