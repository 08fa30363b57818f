"""Teaches the shipped tagger a new label from twenty examples, and scores it before and after."""

import time

from common import ROOT, frozen_set, parser_with_data, print_header, print_row, share
from understanding import labelled

from emotion_models import EmotionTagger
from emotion_models.adaptation import adapt
from emotion_models.folder import ModelFolder
from emotion_models.labelled_files import read_rows
from emotion_training.scores import Scores

LABEL = "confusion"


def main() -> None:
    data = parser_with_data(__doc__).parse_args().data
    texts = [
        row.cells["text"]
        for row in read_rows(ROOT / "training/text/test/new_labels.tsv")
        if row.cells["label"] == LABEL
    ]
    folder = ModelFolder.read("emotion")
    start = time.perf_counter()
    adapted = adapt(folder, texts[:20], [LABEL] * 20)
    print(f"Adapted in {time.perf_counter() - start:.1f} s")
    taggers = EmotionTagger(folder), EmotionTagger(adapted)
    print_header("Measure", "Before", "After")
    print_row(
        [
            f"recall of {LABEL}",
            *(share([one.name == LABEL for one in tagger.predict(texts[20:])]) for tagger in taggers),
        ]
    )
    sets = {name: labelled(data, "emotion", name) for name in ("cbet", "goemotions", "hwu64")}
    sets |= {name: [one for one in frozen_set(name) if "emotion" in one.labels] for name in ("support", "behaviour")}
    for name, examples in sets.items():
        expected, inputs = [one.labels["emotion"] for one in examples], [one.text for one in examples]
        scores = [Scores.of(expected, [one.name for one in tagger.predict(inputs)]) for tagger in taggers]
        measure = "macro_f1" if name in ("cbet", "goemotions") else "accuracy"
        print_row([f"{name}, {measure}", *(getattr(one, measure) for one in scores)])


if __name__ == "__main__":
    main()
