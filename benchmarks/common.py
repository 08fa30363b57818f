"""What the benchmarks share."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

from emotion_training.corpora.example import Example
from emotion_training.corpora.user_files import read_examples
from emotion_training.workspace import add_data_option

ROOT = Path(__file__).parents[1]
RECIPES = ROOT / "training/recipes"


def parser_with_data(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add_data_option(parser)
    return parser


def frozen_set(name: str) -> list[Example]:
    return read_examples(ROOT / f"training/text/test/{name}.tsv")


def print_row(cells: Iterable[object]) -> None:
    """A row of a Markdown table."""
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def print_header(*names: str) -> None:
    print()
    print_row(names)
    print("|---" * len(names) + "|")


def share(outcomes: Sequence[bool]) -> float:
    return sum(outcomes) / len(outcomes)
