"""Sets `emotion` and `risk`."""

from typing import ClassVar

from rasa.engine.recipes.default_recipe import DefaultV1Recipe

import emotion_models
from emotion_models import Prediction
from emotion_models.folder import ModelFolder
from rasa_emotion.nlu.classifier import Classifier
from rasa_emotion.parse_keys import EMOTION, RISK


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class EmotionTagger(Classifier):
    KIND = emotion_models.EmotionTagger.KIND
    KEYS = (EMOTION, RISK)
    OPTIONS: ClassVar = {"model": (str,), "min_confidence": (float, int), "slots": (dict,)}

    def _open(self, folder: ModelFolder) -> None:
        self._model = emotion_models.EmotionTagger(folder, self._config.get("min_confidence"))
        # Choosing another emotion model must not switch off the crisis check.
        self._risk_model = None if "risk" in self._model.heads else emotion_models.EmotionTagger.load()

    def _classify(self, text: str) -> dict[str, Prediction]:
        (reading,) = self._model.read([text])
        risk = self._risk_model.read([text])[0].risk if self._risk_model else reading.risk
        assert risk
        return {EMOTION: reading.emotion, RISK: risk}
