"""Where a step finds corpora and other runs, and where it writes."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from emotion_models.errors import InputError


@dataclass(frozen=True)
class Workspace:
    """A run is named after its recipe. Its folder holds `model/`, a checkpoint and cached labels."""

    data: Path
    runs: Path
    name: str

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


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, default=Path("data"), help="the folder of corpora (default: data)")


def add_recipe_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", type=Path, help="a recipe file, as in training/recipes")
    add_data_option(parser)
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="the folder of runs (default: runs)")


def run_step(main: Callable[[], None]) -> None:
    try:
        main()
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
