"""Spreads labelling over a Ray cluster: the one at RAY_ADDRESS, or else a local one."""

import json
from collections.abc import Iterator
from typing import Any

import ray

from emotion_models.devices import CPU
from emotion_models.folder import ModelFolder
from emotion_training.labelling import ChunkTagger, Labeller
from emotion_training.workspace import Workspace

CHUNKS_PER_WORKER = 32


class _Worker:
    def __init__(self, folder: ModelFolder, device: str) -> None:
        self._tag = ChunkTagger(folder, device, threads=1)

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        return {"number": row["number"], "labels": self._tag(json.loads(row["texts"]))}


class RayLabeller(Labeller):
    """The tagger and the texts travel to the workers and the labels come back, so no shared disk is needed."""

    def __init__(self, tagger: str, workspace: Workspace, n_workers: int) -> None:
        super().__init__(tagger, workspace)
        self._n_workers, self.chunks_at_once = n_workers, n_workers * CHUNKS_PER_WORKER

    def tag_chunks(self, chunks: list[list[str]]) -> Iterator[tuple[int, str]]:
        if not ray.is_initialized():
            ray.init(include_dashboard=False)
        rows = [{"number": number, "texts": json.dumps(texts)} for number, texts in enumerate(chunks)]
        on_gpu = self.device != CPU
        tagged = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
            _Worker,
            fn_constructor_args=(self.folder, "cuda" if on_gpu else CPU),
            compute=ray.data.ActorPoolStrategy(size=self._n_workers),
            num_gpus=int(on_gpu),
        )
        return ((row["number"], row["labels"]) for row in tagged.iter_rows())
