"""Turns texts into feature vectors with a tagger's encoder."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar
from weakref import WeakValueDictionary

import numpy as np
from tokenizers import Tokenizer

from emotion_models.devices import CPU, resolve_device
from emotion_models.folder import ModelFolder
from emotion_models.onnx_session import GRAPH_WEIGHTS, WEIGHTS, open_session
from emotion_models.prediction import Array
from emotion_models.text import normalise

SHOUT_MARK = "📢"
BATCH_TOKENS = 512
GPU_BATCH_TOKENS = 32_768
MAX_WINDOWS = 16
REMEMBERED_TEXTS = 512
ENCODER_FILES = ("encoder.onnx", "tokenizer.json", GRAPH_WEIGHTS, WEIGHTS)

# Unpadded ids [batch, length] -> features [batch, width]
Network = Callable[[Array], Array]


def encoder_text(text: str) -> str:
    """Normalise, and mark shouting, which an uncased vocabulary would otherwise lose."""
    text = normalise(text)
    capitals = sum(map(str.isupper, text))
    return f"{SHOUT_MARK} {text}" if capitals >= 4 and capitals > sum(map(str.islower, text)) else text


def equal_length_batches(lengths: Sequence[int], batch_tokens: int) -> Iterator[list[int]]:
    """Indices grouped by length, so that no batch needs padding or a mask."""
    groups: dict[int, list[int]] = defaultdict(list)
    for index, length in enumerate(lengths):
        groups[length].append(index)
    for length, group in groups.items():
        size = max(1, batch_tokens // length)
        for start in range(0, len(group), size):
            yield group[start : start + size]


class TextEncoder:
    """Remembers its latest texts, so that the act classifier, the tagger and the responder share one pass."""

    _shared: ClassVar["WeakValueDictionary[tuple[str, int, str], TextEncoder]"] = WeakValueDictionary()

    def __init__(self, folder: ModelFolder, network: Network, batch_tokens: int = BATCH_TOKENS) -> None:
        self._network, self._batch_tokens = network, batch_tokens
        self._width = folder.settings["feature_width"]
        self._tokenizer = Tokenizer.from_str(folder.files["tokenizer.json"].decode())
        window = folder.settings["window"]
        self._tokenizer.enable_truncation(window, stride=window // 4, direction="left")
        self._recent: OrderedDict[str, Array] = OrderedDict()
        self._lock = threading.Lock()

    @classmethod
    def shared(cls, folder: ModelFolder, threads: int = 1, device: str = CPU) -> "TextEncoder":
        """The one encoder for all models with these weights. 0 threads means one for each core."""
        part, device = encoder_part(folder), resolve_device(device)
        key = (part.fingerprint(), threads, device)
        if (encoder := cls._shared.get(key)) is not None:
            return encoder
        if device == CPU:
            session = open_session(part, "encoder.onnx", threads)
            encoder = cls(part, lambda ids: session.run(None, {"ids": ids})[0])
        else:
            from emotion_models.networks.torch_runtime import TorchRuntime

            encoder = cls(part, TorchRuntime(part, device).features, GPU_BATCH_TOKENS)
        return cls._shared.setdefault(key, encoder)

    def encode(self, texts: Sequence[str]) -> list[Array]:
        """For each text, features [windows, width]. A long text is read in overlapping windows, its end first."""
        prepared = [encoder_text(text) for text in texts]
        with self._lock:
            known = {text: self._recent[text] for text in prepared if text in self._recent}
        new = [text for text in dict.fromkeys(prepared) if text not in known]
        known.update(zip(new, self._run(new), strict=True))
        with self._lock:
            self._recent.update((text, known[text]) for text in new[-REMEMBERED_TEXTS:])
            while len(self._recent) > REMEMBERED_TEXTS:
                self._recent.popitem(last=False)
        return [known[text] for text in prepared]

    def last_windows(self, texts: Sequence[str]) -> Array:
        """One vector for each text, [texts, width]."""
        return np.array([windows[0] for windows in self.encode(texts)], np.float32).reshape(len(texts), self._width)

    def _run(self, texts: Sequence[str]) -> list[Array]:
        windows: list[list[int]] = []
        spans = []
        for text in texts:
            encoding = self._tokenizer.encode(text)
            parts = [encoding, *encoding.overflowing[: MAX_WINDOWS - 1]]
            spans.append(slice(len(windows), len(windows) + len(parts)))
            windows.extend(part.ids for part in parts)
        features = np.empty((len(windows), self._width), np.float32)
        for rows in equal_length_batches([len(ids) for ids in windows], self._batch_tokens):
            features[rows] = self._network(np.array([windows[row] for row in rows], np.int64))
        return [features[span].copy() for span in spans]


def encoder_part(folder: ModelFolder) -> ModelFolder:
    """The files and settings of a model that make up its encoder."""
    settings = {name: folder.settings[name] for name in ("network", "feature_width", "window")}
    return ModelFolder("encoder", settings, {name: folder.files[name] for name in ENCODER_FILES})
