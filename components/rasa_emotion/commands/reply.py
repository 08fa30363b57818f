"""`rasa-emotion reply`"""

import argparse
from collections.abc import Iterator, Sequence

from emotion_models import Prompt, Responder
from emotion_models.labels import require_one_of
from rasa_emotion.commands.messages import Record, run_over_messages

BATCH_SIZE = 32


def run(options: argparse.Namespace) -> None:
    responder = Responder.load(options.model, seed=options.seed, device=options.device, threads=0)
    if options.emotion is not None:
        require_one_of(options.emotion, responder.generator.emotions, "emotion")

    def answer(texts: Sequence[str]) -> Iterator[Record]:
        replies = responder.reply_all([Prompt([text], options.emotion) for text in texts])
        for text, reply in zip(texts, replies, strict=True):
            yield {"text": text, "reply": reply.text, "emotion": reply.emotion, "declined": reply.declined}

    run_over_messages(options, answer, BATCH_SIZE, _cells)


def _cells(record: Record) -> dict[str, str]:
    return {
        "text": record["text"],
        "emotion": record["emotion"],
        "reply": record["reply"] or f"(declined: {record['declined']})",
    }
