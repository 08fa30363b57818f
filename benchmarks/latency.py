"""Median times through the Python interface, one call at a time, on short, long and huge messages."""

import statistics
import time
from collections.abc import Callable

from common import frozen_set, print_header, print_row

from emotion_models import ActClassifier, EmotionTagger, Responder
from emotion_models.folder import SHIPPED


def median_ms(call: Callable[[str], object], texts: list[str]) -> str:
    seconds = []
    for text in texts:
        start = time.perf_counter()
        call(text)
        seconds.append(time.perf_counter() - start)
    return f"{1000 * statistics.median(seconds):.1f}"


def main() -> None:
    acts, tagger, responder = ActClassifier.load(), EmotionTagger.load(), Responder.load(seed=0)
    short = [example.text for example in frozen_set("support")]
    long = [" ".join(short[start : start + 10])[:1000] for start in range(0, len(short), 10)]
    huge = [(f"{text} " * 10_000)[:1_000_000] for text in long[:10]]
    print_header("Call, ms", "Support message", "Ten of them", "1 MB")
    calls = {"act": lambda text: acts.predict([text]), "emotion and risk": lambda text: tagger.read([text])}
    calls["all three"] = lambda text: (acts.predict([text]), tagger.read([text]))
    for name, call in calls.items():
        print_row([name, *(median_ms(call, texts) for texts in (short, long, huge))])
    answered = [[text for text in texts if responder.reply([text]).text] or texts for texts in (short, long, huge)]
    print_row(["reply", *(median_ms(lambda text: responder.reply([text]), texts) for texts in answered)])
    for folder in sorted(SHIPPED.iterdir()):
        print(f"{folder.name}: {sum(file.stat().st_size for file in folder.iterdir()) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
