"""Runs a stored tagger's encoder in torch, where ONNX Runtime would otherwise run it."""

import torch

from emotion_models.folder import ModelFolder
from emotion_models.networks.bilstm import BiLstmEncoder
from emotion_models.networks.stored_weights import restore_weights
from emotion_models.networks.transformer import TransformerEncoder
from emotion_models.onnx_session import WEIGHTS
from emotion_models.prediction import Array
from emotion_models.text_encoder import TextEncoder


def torch_encoder(folder: ModelFolder) -> TextEncoder:
    ((family, shape),) = folder.settings["network"].items()
    encoder = {"transformer": TransformerEncoder, "bilstm": BiLstmEncoder}[family](**shape).eval()
    restore_weights(encoder, folder.arrays(WEIGHTS))

    def run(ids: Array) -> Array:
        with torch.no_grad():
            features: Array = encoder(torch.from_numpy(ids)).float().numpy()
        return features

    return TextEncoder(folder, run)
