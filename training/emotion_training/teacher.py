"""A larger tagger's opinion of each training text, for distillation."""

import hashlib
from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from emotion_models import EmotionTagger
from emotion_models.devices import CPU
from emotion_models.folder import ModelFolder
from emotion_models.networks.torch_runtime import TorchRuntime, mixed_precision
from emotion_models.prediction import Array
from emotion_models.text_encoder import TextEncoder
from emotion_training.workspace import Workspace, written_whole

CHUNK = 2000


class Teacher:
    """Opinions are cached in the teacher's own run, so a restart or another student costs nothing."""

    def __init__(self, run: str, workspace: Workspace) -> None:
        folder = ModelFolder.read(EmotionTagger.KIND, workspace.model_of(run))
        # In torch, because RoBERTa's activations have outliers that int8 cannot hold.
        self._tagger = EmotionTagger(
            folder, encoder=TextEncoder(folder, TorchRuntime(folder, workspace.device).features)
        )
        self._cache = workspace.runs / run / f"opinions-{folder.fingerprint()[:12]}.npz"
        self.labels = {task: head.labels for task, head in self._tagger.heads.items()}
        self._opinions: dict[str, Array] = {}
        if self._cache.exists():
            with np.load(self._cache) as saved:
                self._opinions = dict(zip(saved["keys"].tolist(), saved["opinions"], strict=True))

    def study(self, texts: Sequence[str]) -> None:
        new = sorted({text for text in texts if _key(text) not in self._opinions}, key=len)
        self._cache.parent.mkdir(parents=True, exist_ok=True)
        for start in tqdm(range(0, len(new), CHUNK), "teacher", disable=not new):
            chunk = new[start : start + CHUNK]
            with mixed_precision(CPU):
                features = self._tagger.encoder.last_windows(chunk)
            opinions = np.hstack([head.probabilities(features) for head in self._tagger.heads.values()])
            self._opinions.update(zip(map(_key, chunk), opinions, strict=True))
            with written_whole(self._cache) as partial, partial.open("wb") as file:
                np.savez(file, keys=list(self._opinions), opinions=np.stack(list(self._opinions.values())))

    def opinion(self, text: str) -> dict[str, Array]:
        """Probabilities by task, of a text that has been studied."""
        ends = np.cumsum([len(labels) for labels in self.labels.values()])
        return dict(zip(self.labels, np.split(self._opinions[_key(text)], ends[:-1]), strict=True))


def _key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
