"""Tags a stream of replies in chunks. Each chunk's labels are kept under a hash of the tagger and the texts, so a run
that was killed goes on where it stopped, recipes share their labels, and changed data never gets stale ones."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from tqdm import tqdm

from emotion_models import EmotionTagger
from emotion_models.folder import ModelFolder
from emotion_models.labels import NEUTRAL
from emotion_models.text_encoder import TextEncoder
from emotion_training.corpora.example import Example
from emotion_training.recipes import NonEmotion
from emotion_training.workspace import Workspace, written_whole

CHUNK = 5000
Item = TypeVar("Item")


class Label(NamedTuple):
    """The tagger's first choice, before any threshold."""

    emotion: str
    confidence: float
    is_safe: bool

    def above(self, threshold: float) -> str:
        return self.emotion if self.confidence >= threshold else NEUTRAL


class ChunkTagger:
    def __init__(self, folder: ModelFolder, device: str, threads: int = 0) -> None:
        self._tagger = EmotionTagger(folder, 0, TextEncoder.shared(folder, threads, device))

    def __call__(self, texts: Sequence[str]) -> str:
        """The texts' labels, as JSON."""
        labels = [
            Label(one.emotion.name, round(one.emotion.confidence, 4), not one.risk or one.risk.name == "none")
            for one in self._tagger.read(texts)
        ]
        return json.dumps(labels)


class Labeller:
    """Tags in this process. A subclass can tag many chunks at once elsewhere."""

    chunks_at_once = 1

    def __init__(self, tagger: str, workspace: Workspace) -> None:
        self.folder = ModelFolder.read(EmotionTagger.KIND, workspace.model_of(tagger))
        self.device = workspace.device
        self._cache = workspace.runs / "labels" / self.folder.fingerprint()[:16]
        self._tag: Callable[[Sequence[str]], str] | None = None

    def label(self, pairs: Iterable[tuple[int, Example]]) -> Iterator[tuple[int, Example, Label]]:
        self._cache.mkdir(parents=True, exist_ok=True)
        with tqdm(desc="labelling", unit=" replies", delay=2, mininterval=5) as progress:
            for chunks in _batched(_batched(pairs, CHUNK), self.chunks_at_once):
                texts = [[pair.reply for _, pair in chunk] for chunk in chunks]
                paths = [self._path(one) for one in texts]
                missing = [at for at, path in enumerate(paths) if not path.exists()]
                for at, labels in self.tag_chunks([texts[at] for at in missing]) if missing else ():
                    with written_whole(paths[missing[at]]) as partial:
                        partial.write_text(labels, "utf-8")
                for chunk, path in zip(chunks, paths, strict=True):
                    for (source, pair), label in zip(chunk, json.loads(path.read_bytes()), strict=True):
                        yield source, pair, Label(*label)
                    progress.update(len(chunk))

    def tag_chunks(self, chunks: list[list[str]]) -> Iterator[tuple[int, str]]:
        """Each chunk's number and labels, in any order."""
        self._tag = self._tag or ChunkTagger(self.folder, self.device)
        return enumerate(map(self._tag, chunks))

    def threshold(self, settings: NonEmotion, strengths: Sequence[float]) -> float:
        """The confidence below which a reply is neutral. `strengths` holds `strength` of each training reply."""
        if settings.share is not None:
            return float(np.quantile(strengths, settings.share))
        return float(self.folder.settings["min_confidence"] if settings.confidence is None else settings.confidence)

    def _path(self, texts: Sequence[str]) -> Path:
        return self._cache / f"{hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:32]}.json"


def strength(label: Label) -> float:
    """Zero for a reply that the tagger itself calls neutral, so that it counts towards the non-emotion share."""
    return 0 if label.emotion == NEUTRAL else label.confidence


def _batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    iterator = iter(items)
    return iter(lambda: list(islice(iterator, size)), [])
