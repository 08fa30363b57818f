"""Scores an act, emotion or risk model on a labelled file, an nlu.yml or a public corpus."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from matplotlib.figure import Figure
from rich.console import Console
from rich.progress import track

from emotion_models import ActClassifier, EmotionTagger, Prediction
from emotion_models.errors import InputError
from emotion_models.labels import RISKS, require_one_of
from emotion_models.text_encoder import TextEncoder
from emotion_training.corpora.catalogue import CORPORA
from emotion_training.corpora.example import Example
from emotion_training.corpora.user_files import read_examples
from emotion_training.rasa_archive import read_model
from emotion_training.scores import Scores, calibration_error

CHUNK = 1000
SHOWN_ERRORS = 10


def predict(task: str, model: Path | None, examples: Sequence[Example], device: str) -> list[Prediction]:
    """Every example's label must be one that the model knows, which catches a misspelt one."""
    folder = read_model("act" if task == "act" else "emotion", model)
    classifier: ActClassifier | EmotionTagger = (
        ActClassifier(folder, 0, device)
        if task == "act"
        else EmotionTagger(folder, None, TextEncoder.shared(folder, 0, device))
    )
    if task not in folder.settings.get("tasks", [task]):
        raise InputError(f"This model was not trained for {task}.")
    for example in examples:
        try:
            require_one_of(example.labels[task], RISKS if task == "risk" else dict.fromkeys(classifier.labels), task)
        except InputError as error:
            raise InputError(f"{example.place or 'The corpus'}: {error}") from None
    predictions = []
    console = Console(stderr=True)
    for start in track(
        range(0, len(examples), CHUNK), "Scoring", console=console, transient=True, disable=not console.is_terminal
    ):
        texts = [example.text for example in examples[start : start + CHUNK]]
        if task == "risk" and isinstance(classifier, EmotionTagger):
            predictions += [reading.risk for reading in classifier.read(texts) if reading.risk]
        else:
            predictions += classifier.predict(texts)
    return predictions


def draw_confusion(scores: Scores, path: Path) -> None:
    counts = scores.confusion[: len(scores.classes)]
    shares = [[count / sum(row) for count in row] for row in counts]
    figure = Figure(figsize=(2.5 + 0.6 * len(scores.labels), 2 + 0.55 * len(counts)), tight_layout=True)
    axes = figure.add_subplot(xlabel="predicted", ylabel="true")
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    names = [label.replace("$", r"\$") for label in scores.labels]  # Matplotlib reads $...$ as mathematics.
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right")
    axes.set_yticks(range(len(counts)), names[: len(counts)])
    for row, values in enumerate(counts):
        for column, count in enumerate(values):
            axes.text(
                column,
                row,
                str(count or ""),
                ha="center",
                va="center",
                color="white" if shares[row][column] > 0.5 else "black",
            )
    figure.savefig(path, dpi=120)


def evaluate_classifier(options: argparse.Namespace) -> None:
    task, source = options.task, options.source
    everything = (
        list(CORPORA[source](options.data, options.split)) if source in CORPORA else read_examples(Path(source))
    )
    examples = [example for example in everything if task in example.labels]
    if not examples:
        raise InputError(
            f"{source} has no {task} labels: they go under the name '{'dialogue_act' if task == 'act' else task}'."
        )
    predictions = predict(task, options.model, examples, options.device)
    scores = Scores.of([example.labels[task] for example in examples], [prediction.name for prediction in predictions])
    pairs = list(zip(examples, predictions, strict=True))
    gap = calibration_error(
        [one.labels[task] == said.name for one, said in pairs], [said.confidence for said in predictions]
    )
    errors = [
        {
            "text": one.text,
            "expected": one.labels[task],
            "predicted": said.name,
            "confidence": round(said.confidence, 3),
        }
        for one, said in sorted(pairs, key=lambda pair: -pair[1].confidence)
        if one.labels[task] != said.name
    ]
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / f"{task}-scores.json").write_text(json.dumps(asdict(scores) | {"calibration_error": gap}) + "\n")
    (options.out / f"{task}-errors.jsonl").write_text("".join(json.dumps(error) + "\n" for error in errors))
    draw_confusion(scores, options.out / f"{task}-confusion.png")
    print(f"{scores.table()}, calibration error {gap:.3f}")
    if len(examples) < len(everything):
        print(f"{len(everything) - len(examples)} examples have no {task} label and were left out.")
    if errors:
        print(f"\nThe most confident of {len(errors)} errors:")
    for error in errors[:SHOWN_ERRORS]:
        print(f"  {error['expected']}, taken for {error['predicted']}: {error['text']!r:.100}")
    print(f"\nScores, errors and the confusion matrix are in {options.out}")
