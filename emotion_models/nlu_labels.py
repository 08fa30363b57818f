"""How acts and emotions are written in the metadata of an nlu.yml file."""

import re
from collections.abc import Mapping
from typing import Any

from emotion_models.errors import InputError
from emotion_models.labelled_files import label_name

METADATA_KEYS = {"dialogue_act": "act", "emotion": "emotion"}
_ENTITY = re.compile(r"\[([^\]]+)\](\([^)]+\)|\{[^}]+\}|\[\s*\{.*?\}\s*\])")


def metadata_labels(metadata: Mapping[str, Any], place: str) -> dict[str, str]:
    """Labels by task, from {"intent": ..., "example": ...}. An example's own label overrides its intent's."""
    labels = {}
    for level in (metadata.get("intent"), metadata.get("example")):
        for key, task in METADATA_KEYS.items():
            if isinstance(level, Mapping) and key in level:
                if not isinstance(level[key], str) or not level[key].strip():
                    raise InputError(f"{place}: `{key}` must be one label, not {level[key]!r}.")
                labels[task] = label_name(level[key])
    return labels


def without_entity_markup(text: str) -> str:
    return _ENTITY.sub(r"\1", text)
