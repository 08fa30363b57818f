"""Runs a folder's ONNX graph on the weights in its safetensors file, the same file that torch reads."""

import onnxruntime

from emotion_models.folder import ModelFolder

WEIGHTS = "weights.safetensors"
GRAPH_WEIGHTS = "graph_weights.json"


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
