"""Teaches a model a bot builder's examples, new labels included, in seconds and without torch.

Only the last layer is refitted. Two things keep it from forgetting: it must go on answering the folder's rehearsal
texts as it did before, and its weights are pulled towards what they were.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import minimize

from emotion_models.act_classifier import PAPER_TABLES, TERMS, ActClassifier
from emotion_models.act_terms import TermRows
from emotion_models.emotion_tagger import EmotionTagger
from emotion_models.errors import ModelError
from emotion_models.folder import ModelFolder, json_bytes
from emotion_models.linear_head import LinearHead, softmax
from emotion_models.prediction import Array

REHEARSAL = "rehearsal.json"
# An example counts as this many rehearsal texts, up to a limit for each label so that a big bot cannot swamp them.
EXAMPLE_WEIGHT = 5.0
MAX_LABEL_WEIGHT = 250.0
EMOTION_PULL = 10.0
ACT_PULL = 0.1


def adapt(folder: ModelFolder, texts: Sequence[str], labels: Sequence[str]) -> ModelFolder:
    """An act or emotion model that has also learned that each of `texts` has its label in `labels`."""
    if not texts:
        return folder
    if PAPER_TABLES in folder.files or not (rehearsal := folder.json(REHEARSAL)):
        raise ModelError("This model cannot be adapted: it is a paper's, or its recipe marks no source `rehearse`.")
    all_texts = [*texts, *rehearsal]
    if folder.kind == ActClassifier.KIND:
        adapted = _adapt_acts(folder, all_texts, labels)
    else:
        tagger = EmotionTagger(folder)
        adapted = folder.updated(
            _refit(tagger.heads["emotion"], tagger.encoder.last_windows(all_texts), labels, EMOTION_PULL).files(
                "emotion"
            )
        )
    taught = ", ".join(sorted(set(labels)))
    note = f"> Adapted to {len(texts)} examples of {taught}. This card describes the model before that."
    return replace(adapted, card=f"{note}\n\n{folder.card}")


def _adapt_acts(folder: ModelFolder, texts: Sequence[str], labels: Sequence[str]) -> ModelFolder:
    classifier, head = ActClassifier(folder), LinearHead.read(folder, "act")
    rows, columns = classifier.terms(texts), dict(classifier.columns)
    for terms in rows[: len(labels)]:
        for term in terms:
            columns.setdefault(term, len(columns))
    features = TermRows(rows, columns, classifier.encoded(texts)).sparse()
    head = replace(head, weight=np.pad(head.weight, ((0, features.shape[1] - len(head.weight)), (0, 0))))
    used = np.unique(features.indices)
    part = _refit(replace(head, weight=head.weight[used]), features[:, used], labels, ACT_PULL)
    weight = np.pad(head.weight, ((0, 0), (0, len(part.labels) - len(head.labels))))
    weight[used] = part.weight
    return folder.updated(replace(part, weight=weight).files("act") | {TERMS: json_bytes(list(columns))})


def _refit(head: LinearHead, features: Any, labels: Sequence[str], pull: float) -> LinearHead:
    """`features` is [examples + rehearsal texts, features], the examples first."""
    if head.multi_label:
        raise ModelError("A multi-label model cannot be adapted: add the examples to its recipe and train it.")
    names = tuple(dict.fromkeys((*head.labels, *labels)))
    added = ((0, 0), (0, len(names) - len(head.labels)))
    targets = np.pad(head.probabilities(features), added)
    targets[: len(labels)] = np.eye(len(names))[[names.index(label) for label in labels]]
    counts = Counter(labels)
    importance = np.ones((len(targets), 1), np.float32)
    importance[: len(labels), 0] = [min(EXAMPLE_WEIGHT, MAX_LABEL_WEIGHT / counts[label]) for label in labels]
    start = np.pad(np.vstack([head.weight, head.bias]), added)

    def loss_and_gradient(flat: Array) -> tuple[float, Array]:
        change = flat.reshape(start.shape).astype(np.float32)
        weights = start + change
        probabilities = softmax(features @ weights[:-1] + weights[-1])
        errors = importance * (probabilities - targets)
        loss = -(importance * targets * np.log(probabilities + 1e-30)).sum(dtype=float) + pull / 2 * (flat @ flat)
        return loss, (np.vstack([features.T @ errors, errors.sum(axis=0)]) + pull * change).ravel().astype(float)

    best = minimize(loss_and_gradient, np.zeros(start.size), jac=True, method="L-BFGS-B", options={"maxiter": 200})
    fitted = (start + best.x.reshape(start.shape)).astype(np.float32)
    return LinearHead(names, fitted[:-1], fitted[-1])
