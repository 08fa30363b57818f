"""Which emotion to answer with."""

from collections.abc import Mapping

from emotion_models.labels import NEUTRAL

BY_EMOTION = {
    "anger": "guilt",
    "disgust": "guilt",
    "sadness": "sadness",
    "fear": "sadness",
    "joy": "joy",
    "thankfulness": "joy",
    "love": "thankfulness",
    "surprise": "surprise",
}
BY_ACT = {"opening": "joy", "closing": "joy", "thanking": "joy", "appreciation": "thankfulness"}


def reply_emotion(
    emotion: str, act: str | None, by_emotion: Mapping[str, str] = BY_EMOTION, by_act: Mapping[str, str] = BY_ACT
) -> str:
    """The act decides only when the user is neutral. A label with no row maps to neutral."""
    if emotion == NEUTRAL and act is not None and act in by_act:
        return by_act[act]
    return by_emotion.get(emotion, NEUTRAL)
