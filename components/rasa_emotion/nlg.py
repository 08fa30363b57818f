"""The response generator that endpoints.yml names."""

import logging
from typing import Any, ClassVar

from rasa.core.nlg.response import TemplatedNaturalLanguageGenerator
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.endpoints import EndpointConfig

from emotion_models import InputError
from rasa_emotion.composer import CRISIS, CRISIS_RESPONSE, CRISIS_TEXT, PREFACE, Composer
from rasa_emotion.conversation import MARK, Conversation
from rasa_emotion.options import check_options, config_errors

logger = logging.getLogger(__name__)

Message = dict[str, Any]
OPTIONS: dict[str, tuple[type, ...]] = {"model": (str,), "deadline": (float, int), "seed": (int,)}


class EmotionalNLG(TemplatedNaturalLanguageGenerator):
    """Changes only the responses whose metadata asks for it. Rasa chooses and fills the variation first."""

    _has_served: ClassVar[bool] = False

    def __init__(self, endpoint_config: EndpointConfig, domain: Domain) -> None:
        with config_errors(type(self).__name__):
            check_options(endpoint_config.kwargs, OPTIONS)
            self._composer = Composer(**endpoint_config.kwargs, url=endpoint_config.url, token=endpoint_config.token)
        super().__init__(domain.responses)

    @property
    def responses(self) -> dict[str, list[Message]]:
        return self._responses

    @responses.setter
    def responses(self, responses: dict[str, list[Message]]) -> None:
        """Rasa sets these when it loads a model, the first moment at which their metadata can be checked."""
        self._responses = responses
        for name, variations in responses.items():
            try:
                for variation in variations:
                    self._composer.request_in(variation.get("metadata"))
            except InputError as error:
                sentence = f"rasa_emotion.EmotionalNLG: in the response '{name}': {error}"
                if not EmotionalNLG._has_served:
                    # Rasa would swallow an ordinary exception and start up regardless.
                    raise SystemExit(sentence) from None
                logger.error("%s It will be sent as written.", sentence)  # Never stop a bot that is serving.
        EmotionalNLG._has_served |= bool(responses)

    async def generate(
        self, utter_action: str, tracker: DialogueStateTracker, output_channel: Any, **kwargs: Any
    ) -> Message | None:
        authored: Message | None = await super().generate(utter_action, tracker, output_channel, **kwargs)
        if authored is None:
            return None
        try:
            if not (request := self._composer.request_in(authored.get("metadata"))):
                return authored
            conversation = Conversation.from_events(event.as_dict() for event in reversed(tracker.events))
            composition = await self._composer.compose(conversation, request)
            text = composition.text
            if composition.is_crisis:
                own = await super().generate(CRISIS_RESPONSE, tracker, output_channel, **kwargs) or {
                    "text": CRISIS_TEXT
                }
                if request.mode != PREFACE:
                    return own | {MARK: CRISIS}
                text = own.get("text") or CRISIS_TEXT
        except Exception:
            logger.exception("The response '%s' is sent as written.", utter_action)
            return authored
        if text is None:
            return authored
        if request.mode == PREFACE and authored.get("text"):
            text = f"{text} {authored['text']}"
        return authored | {"text": text, MARK: CRISIS if composition.is_crisis else request.mode}
