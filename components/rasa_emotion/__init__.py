"""The Rasa side of rasa-emotion. Names are imported on first use, since an action server has no Rasa."""

from importlib import import_module
from typing import Any

_MODULES = {
    "DialogueActClassifier": "nlu.act_classifier",
    "EmotionTagger": "nlu.emotion_tagger",
    "EmotionResponseSelector": "nlu.selector",
    "EmotionRouter": "nlu.router",
    "EmotionalNLG": "nlg",
    "SlackInput": "channels.slack",
    "SocketIOInput": "channels.socketio",
    "WebChat": "channels.web_chat",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"rasa_emotion has no {name!r}: choose from {', '.join(_MODULES)}.")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
