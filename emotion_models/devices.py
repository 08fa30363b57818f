"""Which processor a model runs on."""

import re
from importlib.util import find_spec

from emotion_models.errors import InputError

CPU, AUTO = "cpu", "auto"
DEVICE_HELP = "cpu, cuda, cuda:N or auto, which is a GPU when there is one (default: %(default)s)"


def resolve_device(name: str) -> str:
    """`cpu`, or a CUDA device that exists."""
    if not isinstance(name, str) or not re.fullmatch(r"cpu|auto|cuda(:\d+)?", name):
        raise InputError(f"Unknown device {name!r}: choose from cpu, cuda, cuda:N, auto.")
    if name == CPU or (name == AUTO and not _count_gpus()):
        return CPU
    if not find_spec("torch"):
        raise InputError(f"The device '{name}' needs torch: install rasa-emotion[gpu].")
    if int(name.partition(":")[2] or 0) >= (count := _count_gpus()):
        raise InputError(f"The device '{name}' is absent: torch finds {count} CUDA GPUs here.")
    return "cuda" if name == AUTO else name


def _count_gpus() -> int:
    if not find_spec("torch"):
        return 0
    import torch

    return torch.cuda.device_count() if torch.cuda.is_available() else 0
