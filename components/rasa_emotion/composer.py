"""Gets a generated text for the NLG class and the action: off the event loop, by a deadline, and never raising."""

import asyncio
import logging
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

from emotion_models import InputError, Responder
from emotion_models.labels import NEUTRAL, require_one_of
from rasa_emotion.conversation import Conversation
from rasa_emotion.parse_keys import EMOTION, REPLY_EMOTION, RISK, label_in

logger = logging.getLogger(__name__)

SELECT, PREFACE, GENERATE = "select", "preface", "generate"
CRISIS = "crisis"
CRISIS_RESPONSE = "utter_crisis"
CRISIS_TEXT = (
    "I'm really sorry you're going through this. I'm only a bot, and you deserve help from a person. If anyone is in "
    "danger, please call your local emergency number now. You can find a free, confidential helpline at "
    "findahelpline.com."
)
DEFAULT_DEADLINE = 2.0
N_THREADS = 2


@dataclass(frozen=True)
class Request:
    mode: str
    emotion: str | None = None


@dataclass(frozen=True)
class Composition:
    """With no text and no crisis, the authored response goes out as it is."""

    text: str | None = None
    is_crisis: bool = False


class Composer:
    def __init__(self, model: str | None = None, deadline: float | None = None, seed: int | None = None) -> None:
        self._deadline = DEFAULT_DEADLINE if deadline is None else deadline
        if not self._deadline > 0:
            raise InputError(f"The deadline must be more than 0 seconds, not {deadline!r}.")
        self._responder = Responder.load(model, seed=seed)
        self._threads = ThreadPoolExecutor(N_THREADS, "rasa-emotion")

    def request_in(self, metadata: Any) -> Request | None:
        """What a response's metadata asks for, if anything."""
        if not isinstance(metadata, Mapping) or "emotional" not in metadata:
            return None
        mode, emotion = (
            require_one_of(metadata["emotional"], (SELECT, PREFACE, GENERATE), "mode"),
            metadata.get("emotion"),
        )
        if emotion is not None:
            require_one_of(emotion, self._responder.generator.emotions, "emotion")
        return None if mode == SELECT else Request(mode, emotion)

    async def compose(self, conversation: Conversation, request: Request) -> Composition:
        if CRISIS in conversation.marks_this_turn or not conversation.turns:
            return Composition()
        if label_in(conversation.parse_data, RISK) == CRISIS:
            return Composition(is_crisis=True)
        if conversation.marks_this_turn or (request.mode == PREFACE and not _wants_preface(conversation)):
            return Composition()
        emotion = request.emotion or label_in(conversation.parse_data, REPLY_EMOTION)
        work = partial(self._responder.reply, conversation.turns, emotion, preface=request.mode == PREFACE)
        try:
            # On a timeout, work that is still queued is cancelled, so a backlog cannot build up.
            reply = await asyncio.wait_for(
                asyncio.get_running_loop().run_in_executor(self._threads, work), self._deadline
            )
        except asyncio.TimeoutError:
            logger.warning("No reply was generated within %s s, so the authored text is sent.", self._deadline)
            return Composition()
        except Exception:
            logger.exception("Generation failed, so the authored text is sent.")
            return Composition()
        if reply.declined:
            logger.debug("The generator declined (%s).", reply.declined)
        return Composition(reply.text, is_crisis=reply.declined == CRISIS)


def _wants_preface(conversation: Conversation) -> bool:
    return label_in(conversation.parse_data, EMOTION) != NEUTRAL and PREFACE not in conversation.marks_last_turn
