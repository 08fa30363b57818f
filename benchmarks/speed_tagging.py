"""Both taggers, one message at a time, against the parse of Rasa's default pipeline and one pass of DistilBERT.

Needs `transformers`, which is not one of the project's dependencies.
"""

import argparse
import asyncio
import logging
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
from common import print_header, print_row
from latency import median_ms, short_and_long
from speed_plugin import write_init_bot

from emotion_models import ActClassifier, EmotionTagger

DISTILBERT = "distilbert/distilbert-base-uncased"
ROUNDS = 6
Tag = Callable[[str], object]


def taggers(threads: int) -> Tag:
    acts, tagger = ActClassifier.load(threads=threads), EmotionTagger.load(threads=threads)
    return lambda text: (acts.predict([text]), tagger.read([text]))


def distilbert(threads: int) -> Tag:
    """Its head is untrained, which does not change its speed."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(threads)
    tokenizer = AutoTokenizer.from_pretrained(DISTILBERT)
    model = AutoModelForSequenceClassification.from_pretrained(DISTILBERT, num_labels=10)
    return torch.inference_mode()(lambda text: model(**tokenizer(text, return_tensors="pt")).logits.softmax(1))


def diet(threads: int) -> Tag:
    """The bot of `rasa init` has no entities and no retrieval intents, so this is the pipeline at its quickest."""
    import tensorflow as tf

    tf.config.threading.set_intra_op_parallelism_threads(threads)
    tf.config.threading.set_inter_op_parallelism_threads(threads)

    from rasa.core.agent import Agent
    from rasa.model_training import train_nlu
    from rasa.utils.log_utils import configure_structlog

    configure_structlog(logging.WARNING)  # Otherwise every parse is printed.
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        os.environ["RASA_CACHE_DIRECTORY"] = f"{folder}/cache"
        bot = write_init_bot(Path(folder, "bot"))
        agent = Agent.load(train_nlu(str(bot / "config.yml"), str(bot / "data/nlu.yml"), folder))
    loop = asyncio.new_event_loop()
    return lambda text: loop.run_until_complete(agent.parse_message(text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=300)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    inputs = [texts[: options.messages] for texts in short_and_long()]
    loaders = {"Both taggers": taggers, "DistilBERT, torch fp32": distilbert, "DIET pipeline": diet}
    calls = {name: load(options.threads) for name, load in loaders.items()}
    # The systems take turns, so that a busy spell on a shared machine does not fall on one of them.
    rounds = [
        [[median_ms(call, texts[at::ROUNDS]) for texts in inputs] for call in calls.values()] for at in range(ROUNDS)
    ]
    times = dict(zip(calls, np.median(rounds, axis=0), strict=True))
    print_header(f"Threads: {options.threads}", "Support message, ms", "Times ours", "Ten of them, ms", "Times ours")
    for name, row in times.items():
        pairs = zip(row, times["Both taggers"], strict=True)
        print_row([name, *(cell for ms, ours in pairs for cell in (f"{ms:.2f}", f"{ms / ours:.1f}"))])


if __name__ == "__main__":
    main()
