"""`rasa-emotion report`"""

import argparse
import os
import sys
import warnings
from importlib.util import find_spec

from rich.console import Console
from rich.progress import track

from emotion_models import InputError
from rasa_emotion.report.page import render
from rasa_emotion.report.summary import Summary


def run(options: argparse.Namespace) -> None:
    if find_spec("rasa") is None:
        raise InputError("The report reads the tracker store through Rasa, so run it where Rasa is installed.")
    # Rasa's imports print notices that have nothing to do with the report.
    warnings.simplefilter("ignore")
    os.environ.setdefault("SQLALCHEMY_SILENCE_UBER_WARNING", "1")
    from rasa_emotion.report.store import Store

    sys.path.append(str(options.directory))  # A custom tracker store may be one of the bot's own modules.
    store, summary = Store(options.endpoints or options.directory / "endpoints.yml", options.directory), Summary()
    for sender, events in track(store.conversations(), "Reading", len(store.senders), console=Console(stderr=True)):
        summary.add(sender, events)
    if not summary.n_conversations:
        raise InputError("The tracker store holds no typed messages yet.")
    options.out.write_text(render(summary), "utf-8", errors="replace")
    print(f"Wrote {options.out}")
