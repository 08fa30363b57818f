"""What the plugin adds to a parsed message."""

import re
from collections.abc import Mapping
from typing import Any

from emotion_models import Prediction
from emotion_models.labels import ACTS, EMOTIONS, NEUTRAL, RISKS

ACT, EMOTION, RISK, REPLY_EMOTION = "dialogue_act", "emotion", "risk", "reply_emotion"
LABELS = {ACT: ACTS, EMOTION: EMOTIONS, RISK: RISKS, REPLY_EMOTION: EMOTIONS}
PROVIDERS = {
    ACT: "DialogueActClassifier",
    EMOTION: "EmotionTagger",
    RISK: "EmotionTagger",
    REPLY_EMOTION: "EmotionResponseSelector",
}
# What the slots hold after a button press, so that they never keep an earlier message's value.
PLAIN = {ACT: "statement", EMOTION: NEUTRAL, RISK: "none", REPLY_EMOTION: NEUTRAL}

_PAYLOAD = re.compile(r"/[^\s{@]+(@[\d.]+)?\s*(\{.*\})?|EXTERNAL: \S+", re.DOTALL)


def is_payload(text: str) -> bool:
    """Whether the text names an intent, as buttons and triggers do, and so was not written by the user."""
    return _PAYLOAD.fullmatch(text.strip()) is not None


def certain(name: str) -> Prediction:
    return Prediction(name, 1.0, {name: 1.0})


def is_certain(parse_data: Mapping[str, Any], key: str) -> bool:
    """Whether the label was given, as by a client, and not predicted."""
    name = label_in(parse_data, key)
    return name is not None and parse_data[key] == certain(name).as_dict()


def label_in(parse_data: Mapping[str, Any], key: str) -> str | None:
    value = parse_data.get(key)
    return value.get("name") if isinstance(value, Mapping) else None
