"""`rasa-emotion init`"""

import argparse
import shlex
from pathlib import Path

from emotion_models import InputError
from rasa_emotion.wiring.changes import write_all

DEMO_FILES = ("domain.yml", "endpoints.yml", "credentials.yml", "data/nlu.yml", "data/rules.yml")


def demo_files() -> dict[str, Path]:
    """A wheel carries the demo inside the package; an editable install reads it from the checkout."""
    package = Path(__file__).parents[1]
    root = package / "demo" if (package / "demo").is_dir() else package.parents[1]
    return {"config.yml": root / "config.yml"} | {name: root / "rasa_project" / name for name in DEMO_FILES}


def run(options: argparse.Namespace) -> None:
    files = {options.directory / name: source.read_text("utf-8") for name, source in demo_files().items()}
    if taken := [path for path in files if path.exists()]:
        raise InputError(
            f"{taken[0]} already exists. Choose a new folder, or use `rasa-emotion add` on an existing bot."
        )
    write_all(files)
    folder = shlex.quote(str(options.directory))
    print(f"Wrote the demo bot. To talk to it:\n\n  cd {folder}\n  rasa train\n  rasa shell -i 127.0.0.1")
