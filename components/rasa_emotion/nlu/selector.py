"""Sets `reply_emotion`."""

from typing import Any, ClassVar

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

from emotion_models import Prediction
from emotion_models.labels import EMOTIONS, NEUTRAL, require_one_of
from emotion_models.reply_emotions import BY_ACT, BY_EMOTION, reply_emotion
from rasa_emotion.nlu.base import Component
from rasa_emotion.nlu.bot_labels import LabelledExamples, require_known
from rasa_emotion.parse_keys import ACT, EMOTION, REPLY_EMOTION, certain, label_in


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class EmotionResponseSelector(Component):
    KEYS = (REPLY_EMOTION,)
    OPTIONS: ClassVar = {
        "by_emotion": (dict,),
        "by_act": (dict,),
        "client_may_choose": (bool,),
        "more_labels": (list,),
        "slots": (dict,),
    }

    def __init__(self, config: dict[str, Any], model_storage: ModelStorage, resource: Resource) -> None:
        super().__init__(config, model_storage, resource)
        self._by_emotion = BY_EMOTION | (config.get("by_emotion") or {})
        self._by_act = BY_ACT | (config.get("by_act") or {})
        for emotion in (*self._by_emotion.values(), *self._by_act.values()):
            require_one_of(emotion, EMOTIONS, "reply emotion")

    def _keys_read(self) -> set[str]:
        return {EMOTION}

    def _train(self, examples: LabelledExamples) -> None:
        for key, table in ((EMOTION, self._by_emotion), (ACT, self._by_act)):
            for label in table:
                require_known(label, key, examples, self._config)

    def process(self, messages: list[Message], tracker: DialogueStateTracker | None = None) -> list[Message]:
        for message in messages:
            self._publish(REPLY_EMOTION, self._chosen_by_client(message) or self._select(message), message, tracker)
        return messages

    def _chosen_by_client(self, message: Message) -> Prediction | None:
        metadata = message.get("metadata")
        if (
            self._config.get("client_may_choose")
            and isinstance(metadata, dict)
            and metadata.get(REPLY_EMOTION) in EMOTIONS
        ):
            return certain(metadata[REPLY_EMOTION])
        return None

    def _select(self, message: Message) -> Prediction:
        """A reply emotion is as likely as the user emotions that lead to it."""
        emotion, act = message.get(EMOTION) or certain(NEUTRAL).as_dict(), label_in(message.data, ACT)
        totals = dict.fromkeys(EMOTIONS, 0.0)
        for label, probability in emotion["ranking"].items():
            totals[reply_emotion(label, act, self._by_emotion, self._by_act)] += probability
        ranking = {label: min(total, 1.0) for label, total in sorted(totals.items(), key=lambda pair: -pair[1])}
        name = reply_emotion(emotion["name"], act, self._by_emotion, self._by_act)
        return Prediction(name, ranking[name], ranking)
