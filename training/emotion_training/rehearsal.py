"""Chooses the texts that a model folder carries, so that adapting it later does not make it forget."""

import random

from emotion_models.adaptation import REHEARSAL
from emotion_models.folder import json_bytes
from emotion_training.corpora.sources import Pools

N_TEXTS = 2000


def rehearsal_file(pools: Pools, task: str, seed: int) -> dict[str, bytes]:
    """Only sources marked `rehearse` give texts, because whoever has the model can read them."""
    texts = sorted({one.text for source, pool in pools if source.rehearse for one in pool if task in one.labels})
    return {REHEARSAL: json_bytes(random.Random(seed).sample(texts, min(len(texts), N_TEXTS)))}
