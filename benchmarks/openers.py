"""Prints a random sample of EmpatheticDialogues' conversation openers, which no shipped model has seen."""

import random
from pathlib import Path

from common import parser_with_data

from emotion_training.corpora.empathetic import empathetic_dialogues
from emotion_training.corpora.example import Split


def openers(data: Path, split: Split, count: int) -> list[str]:
    texts = list(dict.fromkeys(example.text for example in empathetic_dialogues(data, split)))
    return random.Random(0).sample(texts, min(count, len(texts)))


if __name__ == "__main__":
    parser = parser_with_data(__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--count", type=int, default=200)
    options = parser.parse_args()
    print(*openers(options.data, options.split, options.count), sep="\n")
