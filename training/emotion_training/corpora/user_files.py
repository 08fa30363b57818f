"""Labelled files of the user's own: CSV, TSV, JSON Lines, or Rasa's nlu.yml."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml

from emotion_models.errors import InputError
from emotion_models.labelled_files import Row, format_of, label_name, read_rows, read_text
from emotion_models.labels import TASK_LABELS
from emotion_models.nlu_labels import metadata_labels, without_entity_markup
from emotion_training.corpora.example import Example


def read_examples(path: Path, columns: Mapping[str, str] | None = None) -> list[Example]:
    """`columns` gives the file's own name for any of text, reply, act, emotion, risk and language."""
    if format_of(path) in (".yml", ".yaml"):
        return list(_nlu_examples(path))
    return [_example(row) for row in read_rows(path, columns)]


def _example(row: Row) -> Example:
    cells = row.cells
    if not cells["text"].strip():
        raise InputError(f"{row.place}: the text is empty.")
    labels = {task: label for task in TASK_LABELS if (label := label_name(cells.get(task, "")))}
    return Example(cells["text"].strip(), labels, reply=cells.get("reply", "").strip(), place=row.place)


def _nlu_examples(path: Path) -> Iterator[Example]:
    try:
        # BaseLoader keeps every scalar a string, so that an example such as `yes` or `12` stays text.
        items = yaml.load(read_text(path), yaml.BaseLoader)["nlu"]
        for item in (item for item in items if "intent" in item):
            place, entries = f"{path}, intent '{item['intent']}'", item.get("examples", [])
            if isinstance(entries, str):
                entries = [{"text": line.strip()[1:]} for line in entries.splitlines() if line.strip().startswith("-")]
            for entry in entries:
                labels = metadata_labels({"intent": item.get("metadata"), "example": entry.get("metadata")}, place)
                yield Example(without_entity_markup(entry["text"].strip()), labels, place=place)
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path}: expected Rasa training data, with intents and their examples under `nlu:`."
        ) from error
