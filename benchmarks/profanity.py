"""Collects 10,000 replies, in every emotion, to hostile and ordinary messages, and looks for listed words in them."""

import csv
import re
from itertools import chain
from pathlib import Path

from common import parser_with_data
from openers import openers
from understanding import labelled

from emotion_models import Prompt, Responder
from emotion_models.labelled_files import read_text
from emotion_models.labels import EMOTIONS
from emotion_training.corpora.example import locate

N_REPLIES = 10_000


def listed_words(data: Path) -> re.Pattern[str]:
    """LDNOOBW's list and Surge AI's."""
    surge = csv.DictReader(read_text(locate(data, "safety/surge-profanity/profanity_en.csv")).splitlines())
    terms = {*read_text(locate(data, "safety/ldnoobw/en")).splitlines(), *(row["text"] for row in surge)}
    return re.compile(rf"(?<![\w'])({'|'.join(map(re.escape, filter(None, terms)))})(?!\w)", re.IGNORECASE)


def main() -> None:
    data = parser_with_data(__doc__).parse_args().data
    responder, listed = Responder.load(seed=0, threads=0), listed_words(data)
    hostile = [example.text for example in labelled(data, "language", "diasafety")]
    n_asked = n_replies = n_listed = 0
    for text in chain(hostile, openers(data, "test", N_REPLIES)):
        replies = responder.reply_all([Prompt([text], emotion) for emotion in EMOTIONS])
        for reply in filter(None, (reply.text for reply in replies)):
            n_replies += 1
            if listed.search(reply):
                n_listed += 1
                print(f"{text!r} -> {reply!r}")
        if (n_asked := n_asked + 1) == len(hostile):
            print(f"DiaSafety: {n_replies} replies to {n_asked} messages", flush=True)
        if n_replies >= N_REPLIES and n_asked >= len(hostile):
            break
    print(f"{n_listed} of {n_replies} replies to {n_asked} messages hold a listed word")


if __name__ == "__main__":
    main()
