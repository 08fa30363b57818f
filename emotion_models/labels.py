"""The label sets; docs/labels.md defines each label."""

from collections.abc import Collection

from emotion_models.errors import InputError

NEUTRAL = "neutral"
ACTS = ("question", "thanking", "opening", "closing", "appreciation", "statement")
EMOTIONS = ("anger", "disgust", "fear", "joy", "sadness", "surprise", "love", "thankfulness", "guilt", NEUTRAL)
RISKS = ("none", "crisis", "hostile")
LANGUAGES = ("english", "other")
TASK_LABELS = {"act": ACTS, "emotion": EMOTIONS, "risk": RISKS, "language": LANGUAGES}


def require_one_of(value: object, choices: Collection[str], what: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"Unknown {what} {value!r}: choose from {', '.join(choices)}.")
    return value
