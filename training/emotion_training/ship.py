"""Make a trained model the package's shipped model of its kind. The shipped card stays, to be brought up to date."""

import argparse
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from emotion_models.folder import CARD, SHIPPED, ModelFolder
from emotion_training.workspace import run_step


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m emotion_training.ship", description=__doc__)
    parser.add_argument("kind", choices=("emotion", "act", "generator"), help="ship a new act model after a new tagger")
    parser.add_argument("model", type=Path)
    options = parser.parse_args(arguments)
    folder, target = ModelFolder.read(options.kind, options.model), SHIPPED / options.kind
    if (target / CARD).exists():
        folder = replace(folder, card=(target / CARD).read_text("utf-8"))
    lender = ModelFolder.read("emotion") if options.kind == "act" else None
    shutil.rmtree(target, ignore_errors=True)
    folder.write(target, lender)
    print(f"Wrote {target}")


if __name__ == "__main__":
    run_step(main)
