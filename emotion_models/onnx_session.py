"""Runs a folder's ONNX graph on the weights in its safetensors file, the same file that torch reads."""

from collections.abc import Sequence

import onnxruntime

from emotion_models.folder import ModelFolder
from emotion_models.prediction import Array

WEIGHTS = "weights.safetensors"
GRAPH_WEIGHTS = "graph_weights.json"
ENCODED = ("source", "memory", "keys", "copy_keys", "situations")
STEP_INPUTS = ("previous", "state", "emotions", *ENCODED)


def open_session(folder: ModelFolder, graph: str, threads: int = 1) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Without this, int8 products overflow on x86 processors that lack VNNI.
    options.add_session_config_entry("session.x64quantprecision", "1")
    weights = folder.arrays(WEIGHTS)
    names = folder.json(GRAPH_WEIGHTS)[graph]
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(weights[name]) for name in names]
    options.add_external_initializers(names, values)
    return onnxruntime.InferenceSession(folder.files[graph], options, providers=["CPUExecutionProvider"])


class OnnxRuntime:
    """A generator's two graphs."""

    def __init__(self, folder: ModelFolder, threads: int = 1) -> None:
        self._encoder, self._decoder = (
            open_session(folder, f"{part}.onnx", threads) for part in ("encoder", "decoder")
        )

    def encode(self, source: Array, emotions: Array) -> Sequence[Array]:
        return list(self._encoder.run(None, {"ids": source, "emotions": emotions}))

    def step(self, previous: Array, state: Array, emotions: Array, *parts: Array) -> Sequence[Array]:
        return list(self._decoder.run(None, dict(zip(STEP_INPUTS, (previous, state, emotions, *parts), strict=True))))
