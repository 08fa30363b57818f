"""Where a step finds corpora and other runs, where it writes, and what it computes on."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from emotion_models.devices import AUTO, CPU, DEVICE_HELP, resolve_device
from emotion_models.errors import InputError

_EXTRAS = {"ray": "ray", "matplotlib": "evaluate", "sklearn": "evaluate"}


@dataclass(frozen=True)
class Workspace:
    """A run is named after its recipe. Its folder holds `model/`, a checkpoint and TensorBoard's `logs/`."""

    data: Path
    runs: Path
    name: str
    device: str = CPU

    @classmethod
    def of(cls, options: argparse.Namespace) -> "Workspace":
        device = resolve_device(options.device)
        if device == "cuda" and "LOCAL_RANK" in os.environ:  # torchrun starts a worker for each GPU.
            device = resolve_device(f"cuda:{os.environ['LOCAL_RANK']}")
        return cls(options.data, options.runs, options.recipe.stem, device)

    @property
    def folder(self) -> Path:
        (self.runs / self.name).mkdir(parents=True, exist_ok=True)
        return self.runs / self.name

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.pt"

    def model_of(self, run: str) -> Path | None:
        """The model folder of a run. None stands for the shipped model."""
        return None if run == "shipped" else self.runs / run / "model"


def worker_count() -> int:
    return int(os.environ.get("WORLD_SIZE", "1"))


def is_first_worker() -> bool:
    """Under torchrun, only one worker writes."""
    return os.environ.get("RANK", "0") == "0"


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A file to write, which takes the name `path` only when it is complete."""
    partial = path.with_name(f"{path.name}.{os.environ.get('RANK', '0')}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, default=Path("data"), help="the folder of corpora (default: data)")


def add_device_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", default=AUTO, help=DEVICE_HELP)


def add_recipe_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", type=Path, help="a recipe file, as in training/recipes")
    add_data_option(parser)
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="the folder of runs (default: runs)")
    add_device_option(parser)


def run_step(main: Callable[[], None]) -> None:
    try:
        main()
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    except ModuleNotFoundError as error:
        extra = _EXTRAS.get((error.name or "").partition(".")[0], "train")
        sys.exit(f"error: this step needs {error.name}: install rasa-emotion[{extra}].")
