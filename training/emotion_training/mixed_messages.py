"""Joins examples of two acts into one message, which takes the act of the part that needs an answer."""

import random
from collections.abc import Sequence

from emotion_training.corpora.example import Example

BY_PRIORITY = ("question", "statement", "closing", "thanking", "appreciation", "opening")
MAX_LESSER_WORDS = 6


def mixed_messages(examples: Sequence[Example], count: int, rng: random.Random) -> list[Example]:
    texts = {act: [one.text for one in examples if one.labels["act"] == act] for act in BY_PRIORITY}
    # "How are you" before a statement, or "yes" after thanks, would make the label doubtful.
    lesser_texts = {
        act: [
            text for text in pool if act == "statement" or (len(text.split()) <= MAX_LESSER_WORDS and "?" not in text)
        ]
        for act, pool in texts.items()
    }
    texts["statement"] = [text for text in texts["statement"] if len(text.split()) > 3]
    pairs = [
        (main, lesser)
        for rank, main in enumerate(BY_PRIORITY)
        for lesser in BY_PRIORITY[rank + 1 :]
        if texts[main] and lesser_texts[lesser] and (main, lesser) != ("closing", "opening")
    ]
    messages = []
    for main, lesser in rng.choices(pairs, k=count) if pairs else []:
        parts = [rng.choice(lesser_texts[lesser]), rng.choice(texts[main])]
        if lesser != "opening" and rng.random() < (0.7 if lesser == "closing" else 0.25):
            parts.reverse()
        joint = " " if parts[0][-1] in ".!?" else rng.choice((", ", ". ", " ", " "))
        messages.append(Example(joint.join(parts), {"act": main}))
    return messages
