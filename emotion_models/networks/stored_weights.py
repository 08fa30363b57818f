"""The one stored copy of a network's weights: matrices as int8 with a scale for each row, the rest as float32."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import nn

from emotion_models.prediction import Array

SCALE = ".scale"


def stored_weights(network: nn.Module) -> dict[str, Array]:
    arrays = {}
    for name, parameter in network.named_parameters():
        values = parameter.detach().float().cpu().numpy()
        if values.ndim == 2:
            scale = np.maximum(np.abs(values).max(axis=1), 1e-12) / 127
            arrays[name + SCALE] = scale.astype(np.float32)
            values = np.rint(values / scale[:, None]).astype(np.int8)
        arrays[name] = values
    return arrays


def restore_weights(network: nn.Module, arrays: Mapping[str, Array]) -> None:
    with torch.no_grad():
        for name, parameter in network.named_parameters():
            values = arrays[name] * arrays[name + SCALE][:, None] if name + SCALE in arrays else arrays[name]
            parameter.copy_(torch.tensor(values))
