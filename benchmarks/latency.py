"""Median times through the Python interface, one call at a time, on short, long and huge messages."""

import statistics
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from common import frozen_set, print_header, print_row

from emotion_models import ActClassifier, EmotionTagger, Responder
from emotion_models.folder import SHIPPED
from emotion_models.text_encoder import TextEncoder

Input = TypeVar("Input")


def forget_texts() -> None:
    """An encoder remembers its latest texts, and a timing that met one again would leave out the network."""
    for encoder in TextEncoder._shared.values():
        encoder._recent.clear()


def median_ms(call: Callable[[Input], object], inputs: Iterable[Input]) -> float:
    seconds = []
    for one in inputs:
        forget_texts()
        start = time.perf_counter()
        call(one)
        seconds.append(time.perf_counter() - start)
    return 1000 * statistics.median(seconds)


def short_and_long() -> tuple[list[str], list[str]]:
    """The support messages, alone and in tens."""
    short = [example.text for example in frozen_set("support")]
    return short, [" ".join(short[start : start + 10])[:1000] for start in range(0, len(short), 10)]


def main() -> None:
    acts, tagger, responder = ActClassifier.load(), EmotionTagger.load(), Responder.load(seed=0)
    short, long = short_and_long()
    huge = [(f"{text} " * 10_000)[:1_000_000] for text in long[:10]]
    print_header("Call, ms", "Support message", "Ten of them", "1 MB")
    calls = {"act": lambda text: acts.predict([text]), "emotion and risk": lambda text: tagger.read([text])}
    calls["all three"] = lambda text: (acts.predict([text]), tagger.read([text]))
    for name, call in calls.items():
        print_row([name, *(f"{median_ms(call, texts):.1f}" for texts in (short, long, huge))])
    answered = [[text for text in texts if responder.reply([text]).text] or texts for texts in (short, long, huge)]
    print_row(["reply", *(f"{median_ms(lambda text: responder.reply([text]), texts):.1f}" for texts in answered)])
    for folder in sorted(SHIPPED.iterdir()):
        print(f"{folder.name}: {sum(file.stat().st_size for file in folder.iterdir()) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
