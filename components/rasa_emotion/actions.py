"""`action_emotional_reply`, for bots whose `nlg:` entry is taken. It needs rasa-sdk, and not Rasa."""

import logging
from functools import cache
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher

from emotion_models.labels import require_one_of
from rasa_emotion.composer import CRISIS, CRISIS_RESPONSE, CRISIS_TEXT, GENERATE, PREFACE, Composer
from rasa_emotion.conversation import MARK, Conversation

logger = logging.getLogger(__name__)

LAST_RESORT = "Sorry, I don't have an answer to that."
_shared_composer = cache(Composer)


class ActionEmotionalReply(Action):
    """Subclass it, with a name of its own, to change these settings."""

    response = "utter_emotional_reply"  # the authored part
    mode = GENERATE
    emotion: str | None = None
    model: str | None = None
    deadline: float | None = None
    seed: int | None = None
    url: str | None = None  # of `rasa-emotion serve`
    token: str | None = None

    def __init__(self) -> None:
        self._composer = _shared_composer(self.model, self.deadline, self.seed, self.url, self.token)
        mode = require_one_of(self.mode, (PREFACE, GENERATE), "mode")
        request = self._composer.request_in({"emotional": mode, "emotion": self.emotion})
        assert request
        self._request = request

    def name(self) -> str:
        return "action_emotional_reply"

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> list[dict[str, Any]]:
        responses = domain.get("responses") or {}
        composition = await self._composer.compose(Conversation.from_events(reversed(tracker.events)), self._request)
        if composition.is_crisis:
            said = {"response": CRISIS_RESPONSE} if CRISIS_RESPONSE in responses else {"text": CRISIS_TEXT}
            dispatcher.utter_message(**said, **{MARK: CRISIS})
        elif composition.text:
            # Given both, Rasa keeps the response's buttons and image and replaces its text.
            replaced = self.response if self.mode == GENERATE and self.response in responses else None
            dispatcher.utter_message(text=composition.text, response=replaced, **{MARK: self.mode})
        if self.mode == PREFACE or not dispatcher.messages:
            if self.response in responses:
                dispatcher.utter_message(response=self.response)
            else:
                logger.error("%s needs the response '%s', which the domain lacks.", self.name(), self.response)
                dispatcher.utter_message(text=LAST_RESORT)
        return []
