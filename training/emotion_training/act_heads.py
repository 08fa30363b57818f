"""Turns fitted scikit-learn models into the arrays that a model folder stores."""

from typing import Any

import numpy as np

from emotion_models.forest import Forest
from emotion_models.linear_head import LinearHead


def linear_head_of(model: Any) -> LinearHead:
    weight, bias = model.coef_.T, model.intercept_
    if len(model.classes_) == 2:  # scikit-learn keeps only the second class's column.
        weight, bias = np.pad(weight, ((0, 0), (1, 0))), np.pad(bias, (1, 0))
    return LinearHead(tuple(model.classes_.tolist()), weight, bias)


def blend(first: LinearHead, second: LinearHead, first_share: float) -> LinearHead:
    """One head over both heads' features, whose logits are a weighted mean of theirs."""
    weight = np.vstack([first_share * first.weight, (1 - first_share) * second.weight])
    return LinearHead(first.labels, weight, first_share * first.bias + (1 - first_share) * second.bias)


def forest_of(model: Any) -> Forest:
    trees = [estimator.tree_ for estimator in model.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = [np.stack([tree.children_left, tree.children_right], axis=1) for tree in trees]
    children = [
        np.where(pair < 0, np.arange(len(pair))[:, None], pair) + root
        for pair, root in zip(children, roots, strict=True)
    ]
    votes = np.concatenate([tree.value[:, 0] for tree in trees])
    nodes = {
        "roots": roots.astype(np.int32),
        "children": np.concatenate(children).astype(np.int32),
        "feature": np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.int32),
        "threshold": np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
        "shares": (votes / votes.sum(axis=1, keepdims=True)).astype(np.float32),
    }
    return Forest(tuple(model.classes_.tolist()), nodes)
