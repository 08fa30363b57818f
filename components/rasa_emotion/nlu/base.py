"""What the NLU components share: checked options, and writing a result to the message and its slot."""

import re
from typing import Any, ClassVar

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.events import SlotSet
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from emotion_models import InputError, Prediction
from emotion_models.labels import require_one_of
from rasa_emotion.nlu.bot_labels import LabelledExamples, labelled_examples
from rasa_emotion.options import check_options, config_errors
from rasa_emotion.parse_keys import PROVIDERS

_NODE_NAME = re.compile(r"([A-Za-z]+)(\d+)$")


class Component(GraphComponent):
    KEYS: ClassVar[tuple[str, ...]] = ()
    OPTIONS: ClassVar[dict[str, tuple[type, ...]]] = {}

    def __init__(self, config: dict[str, Any], model_storage: ModelStorage, resource: Resource) -> None:
        check_options(config, self.OPTIONS)
        self._config, self._storage, self._resource = config, model_storage, resource
        self._slots = {key: key for key in self.KEYS}
        for key, slot in (config.get("slots") or {}).items():
            if not isinstance(slot, str | None):
                raise InputError(f"The slot for {key} must be a name or null, not {slot!r}.")
            self._slots[require_one_of(key, self.KEYS, "key under `slots`")] = slot or ""

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "Component":
        with config_errors(cls.__name__):
            component = cls(config, model_storage, resource)
            component._check_order(execution_context)
        return component

    def _keys_read(self) -> set[str]:
        return set()

    def _check_order(self, context: ExecutionContext) -> None:
        """Rasa's `required_components` fails between trainable classifiers, so this reads the graph's node names.

        Each ends in its component's class and its place in the pipeline.
        """
        places = {name: _NODE_NAME.search(name) for name in context.graph_schema.nodes}
        if own := places.get(context.node_name):
            earlier = {place[1] for place in places.values() if place and int(place[2]) < int(own[2])}
            for provider in {PROVIDERS[key] for key in self._keys_read()}:
                if not any(name.endswith(provider) for name in earlier):
                    raise InputError(f"Put rasa_emotion.{provider} before it in the pipeline.")

    def train(self, training_data: TrainingData) -> Resource:
        """Even a component with nothing to learn takes part in training, which is where its options are checked."""
        with config_errors(type(self).__name__):
            self._train(labelled_examples(training_data))
        return self._resource

    def _train(self, examples: LabelledExamples) -> None:
        raise NotImplementedError

    def _publish(
        self, key: str, prediction: Prediction, message: Message, tracker: DialogueStateTracker | None
    ) -> None:
        message.set(key, prediction.as_dict(), add_to_output=True)
        # Setting the slot here, and not through an entity, leaves the bot's stories and tests as they were.
        if tracker is not None and self._slots[key] in tracker.slots:
            tracker.update(SlotSet(self._slots[key], prediction.name))
