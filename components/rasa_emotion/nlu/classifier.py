"""A component that carries a model folder in Rasa's archive, adapted to any labels in the bot's nlu.yml."""

import logging
from importlib.metadata import version
from typing import Any, ClassVar

from rasa.engine.graph import ExecutionContext
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

from emotion_models import Prediction
from emotion_models.adaptation import adapt
from emotion_models.folder import ModelFolder
from rasa_emotion.nlu.base import Component
from rasa_emotion.nlu.bot_labels import LabelledExamples
from rasa_emotion.options import check_options, config_errors
from rasa_emotion.parse_keys import PLAIN, certain, is_payload

logger = logging.getLogger(__name__)


class Classifier(Component):
    KIND: ClassVar[str]

    def _open(self, folder: ModelFolder) -> None:
        raise NotImplementedError

    def _classify(self, text: str) -> dict[str, Prediction]:
        raise NotImplementedError

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str:
        """Rasa's cache sees neither the model folder nor any code outside the component's own class."""
        with config_errors(cls.__name__):
            # Only this option: for a component that it restores, Rasa passes a config of its own.
            check_options({"model": config.get("model")}, cls.OPTIONS)
            return f"{version('rasa-emotion')} {ModelFolder.read(cls.KIND, config.get('model')).fingerprint()}"

    def _train(self, examples: LabelledExamples) -> None:
        texts, labels = [text for text, _ in examples[self.KIND]], [label for _, label in examples[self.KIND]]
        if texts:
            logger.info(
                "Adapting the %s model to %d examples of: %s", self.KIND, len(texts), ", ".join(sorted(set(labels)))
            )
        folder = adapt(ModelFolder.read(self.KIND, self._config.get("model")), texts, labels)
        self._open(folder)  # A wrong option then stops training, and not the bot.
        with self._storage.write_to(self._resource) as directory:
            folder.write(directory)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "Classifier":
        with config_errors(cls.__name__), model_storage.read_from(resource) as directory:
            component = cls(config, model_storage, resource)
            component._open(ModelFolder.read(cls.KIND, directory))
        return component

    def process(self, messages: list[Message], tracker: DialogueStateTracker | None = None) -> list[Message]:
        for message in messages:
            text = message.get("text") or ""
            predictions = {key: certain(PLAIN[key]) for key in self.KEYS}
            try:
                if text.strip() and not is_payload(text):
                    predictions |= self._classify(text)
            except Exception:
                # An exception here would make Rasa drop the whole turn.
                logger.exception("%s failed, so the message is taken as plain.", type(self).__name__)
            for key, prediction in predictions.items():
                self._publish(key, prediction, message, tracker)
        return messages
