"""Dialogue acts, emotions and emotional replies. This package knows nothing of Rasa."""

from emotion_models.act_classifier import ActClassifier
from emotion_models.emotion_tagger import EmotionTagger, Reading
from emotion_models.errors import InputError, ModelError
from emotion_models.prediction import Prediction
from emotion_models.reply_generator import ReplyGenerator
from emotion_models.responder import Prompt, Reply, Responder

__all__ = [
    "ActClassifier",
    "EmotionTagger",
    "InputError",
    "ModelError",
    "Prediction",
    "Prompt",
    "Reading",
    "Reply",
    "ReplyGenerator",
    "Responder",
]
