"""`rasa-emotion tag`"""

import argparse
from collections.abc import Iterator, Sequence

from emotion_models import ActClassifier, EmotionTagger
from rasa_emotion.commands.messages import Record, run_over_messages
from rasa_emotion.parse_keys import ACT, EMOTION, RISK

BATCH_SIZE = 512


def run(options: argparse.Namespace) -> None:
    tagger = EmotionTagger.load(
        options.emotion_model, min_confidence=options.min_confidence, device=options.device, threads=0
    )
    acts = ActClassifier.load(options.act_model, device=options.device, threads=0)

    def tag(texts: Sequence[str]) -> Iterator[Record]:
        for text, act, reading in zip(texts, acts.predict(texts), tagger.read(texts), strict=True):
            predictions = {ACT: act, EMOTION: reading.emotion, RISK: reading.risk}
            yield {"text": text} | {key: prediction.as_dict() for key, prediction in predictions.items() if prediction}

    run_over_messages(options, tag, BATCH_SIZE, _cells)


def _cells(record: Record) -> dict[str, str]:
    return {
        key: value if key == "text" else f"{value['name']} {value['confidence']:.2f}" for key, value in record.items()
    }
