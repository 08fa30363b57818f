"""Runs a folder's stored networks in torch: on a GPU, where ONNX Runtime would run them on a CPU."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch

from emotion_models.folder import ModelFolder
from emotion_models.networks.bilstm import BiLstmEncoder
from emotion_models.networks.seq2seq import Seq2seq
from emotion_models.networks.stored_weights import restore_weights
from emotion_models.networks.transformer import TransformerEncoder
from emotion_models.onnx_session import WEIGHTS
from emotion_models.prediction import Array

_FAMILIES = {"transformer": TransformerEncoder, "bilstm": BiLstmEncoder, "seq2seq": Seq2seq}


def stored_network(folder: ModelFolder) -> Any:
    ((family, shape),) = folder.settings["network"].items()
    network = _FAMILIES[family](**shape).eval()
    restore_weights(network, folder.arrays(WEIGHTS))
    return network


def mixed_precision(device: str) -> torch.autocast:
    """bf16 is several times as fast as float32 where the hardware has it, and far slower where it has not."""
    if device == "cpu":
        return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())
    return torch.autocast("cuda", torch.bfloat16, enabled=torch.cuda.is_bf16_supported(including_emulation=False))


class TorchRuntime:
    """Arrays go in. What the caller must read comes back as arrays, and the rest stays on the device."""

    def __init__(self, folder: ModelFolder, device: str) -> None:
        self._network, self._device = stored_network(folder).to(device), device

    def features(self, ids: Array) -> Array:
        with self._inference():
            return _array(self._network(*self._tensors(ids)))

    def encode(self, source: Array, emotions: Array) -> Sequence[Any]:
        with self._inference():
            return tuple(self._network.encode(*self._tensors(source, emotions)))

    def step(self, previous: Array, state: Any, emotions: Array, *parts: Any) -> Sequence[Any]:
        with self._inference():
            tokens, scores, state, attention = self._network.step(*self._tensors(previous, state, emotions, *parts))
            return tokens.cpu().numpy(), _array(scores), state, _array(attention)

    @contextmanager
    def _inference(self) -> Iterator[None]:
        # Every GPU has float16, which is finer than bf16; only training needs bf16's range.
        with torch.no_grad(), torch.autocast("cuda", torch.float16, enabled=self._device != "cpu"):
            yield

    def _tensors(self, *values: Any) -> list[torch.Tensor]:
        return [torch.as_tensor(value, device=self._device) for value in values]


def _array(tensor: torch.Tensor) -> Array:
    return tensor.float().cpu().numpy()
