"""Sets `dialogue_act`."""

from typing import ClassVar

from rasa.engine.recipes.default_recipe import DefaultV1Recipe

from emotion_models import ActClassifier, Prediction
from emotion_models.folder import ModelFolder
from rasa_emotion.nlu.classifier import Classifier
from rasa_emotion.parse_keys import ACT


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class DialogueActClassifier(Classifier):
    KIND = ActClassifier.KIND
    KEYS = (ACT,)
    OPTIONS: ClassVar = {"model": (str,), "slots": (dict,)}

    def _open(self, folder: ModelFolder) -> None:
        self._model = ActClassifier(folder)

    def _classify(self, text: str) -> dict[str, Prediction]:
        return {ACT: self._model.predict([text])[0]}
