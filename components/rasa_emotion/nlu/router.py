"""Replaces a message's intent when its tags call for it, so that an ordinary rule can answer, inside a form too."""

from dataclasses import dataclass
from typing import Any, ClassVar

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.nlu.training_data.message import Message

from emotion_models import InputError
from emotion_models.labels import require_one_of
from rasa_emotion.nlu.base import Component
from rasa_emotion.nlu.bot_labels import LabelledExamples, require_known
from rasa_emotion.options import check_options
from rasa_emotion.parse_keys import LABELS, label_in

_ROUTE_OPTIONS: dict[str, tuple[type, ...]] = {"when": (dict,), "intent": (str,), "min_confidence": (float, int)}


@dataclass(frozen=True)
class Route:
    when: dict[str, str]
    intent: str
    min_confidence: float

    @classmethod
    def from_config(cls, config: Any) -> "Route":
        if not isinstance(config, dict) or not config.get("when") or not config.get("intent"):
            raise InputError(f"A route needs `when` and `intent`, and {config!r} lacks one.")
        check_options(config, _ROUTE_OPTIONS)
        for key in config["when"]:
            require_one_of(key, (*LABELS, "intent"), "key under `when`")
        if not 0 <= (min_confidence := config.get("min_confidence") or 0) <= 1:
            raise InputError(f"min_confidence must be a number from 0 to 1, not {min_confidence!r}.")
        return cls(dict(config["when"]), config["intent"], min_confidence)

    def confidence(self, message: Message) -> float | None:
        """That of the least certain condition, or None if the route does not apply."""
        if any(label_in(message.data, key) != label for key, label in self.when.items()):
            return None
        confidence = min((float(message.get(key)["confidence"]) for key in self.when if key != "intent"), default=1.0)
        return confidence if confidence >= self.min_confidence else None


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class EmotionRouter(Component):
    OPTIONS: ClassVar = {"routes": (list,), "more_labels": (list,)}

    def __init__(self, config: dict[str, Any], model_storage: ModelStorage, resource: Resource) -> None:
        super().__init__(config, model_storage, resource)
        self._routes = [Route.from_config(route) for route in config.get("routes") or []]

    def _keys_read(self) -> set[str]:
        return {key for route in self._routes for key in route.when if key in LABELS}

    def _train(self, examples: LabelledExamples) -> None:
        for route in self._routes:
            for key in LABELS.keys() & route.when.keys():
                require_known(route.when[key], key, examples, self._config)

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            for route in self._routes:
                if (confidence := route.confidence(message)) is not None:
                    intent = {"name": route.intent, "confidence": confidence}
                    message.set("intent", intent, add_to_output=True)
                    message.set("intent_ranking", [intent, *message.get("intent_ranking", [])], add_to_output=True)
                    break
        return messages
