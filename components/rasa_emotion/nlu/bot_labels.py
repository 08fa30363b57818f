"""The acts and emotions that a bot's own training data gives."""

from collections.abc import Mapping
from typing import Any

from rasa.shared.nlu.training_data.training_data import TrainingData

from emotion_models.labels import require_one_of
from emotion_models.nlu_labels import METADATA_KEYS, metadata_labels
from rasa_emotion.parse_keys import LABELS

# By task, each example's text and label.
LabelledExamples = dict[str, list[tuple[str, str]]]


def labelled_examples(training_data: TrainingData) -> LabelledExamples:
    examples: LabelledExamples = {task: [] for task in METADATA_KEYS.values()}
    for example in training_data.intent_examples:
        for task, label in metadata_labels(example.get("metadata") or {}, f"Intent '{example.get('intent')}'").items():
            examples[task].append((example.get("text") or "", label))
    return examples


def require_known(label: object, key: str, examples: LabelledExamples, config: Mapping[str, Any]) -> None:
    """Catch a misspelt label in a component's options. `more_labels` lists those of a custom model folder."""
    taught = [name for _, name in examples.get(METADATA_KEYS.get(key, ""), [])]
    require_one_of(label, dict.fromkeys([*LABELS[key], *taught, *map(str, config.get("more_labels") or [])]), key)
