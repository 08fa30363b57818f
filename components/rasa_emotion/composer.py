"""Gets a generated text for the NLG class and the action: off the event loop, by a deadline, and never raising."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from emotion_models import EmotionTagger, InputError, Prompt, Reply, Responder
from emotion_models.labels import EMOTIONS, NEUTRAL, require_one_of
from rasa_emotion.conversation import Conversation
from rasa_emotion.parse_keys import EMOTION, REPLY_EMOTION, RISK, is_certain, label_in
from rasa_emotion.remote import RemoteResponder, ServerError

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
    """Generates in this process, or on the server at `url`."""

    def __init__(
        self,
        model: str | None = None,
        deadline: float | None = None,
        seed: int | None = None,
        url: str | None = None,
        token: str | None = None,
    ) -> None:
        self._deadline = DEFAULT_DEADLINE if deadline is None else deadline
        if not self._deadline > 0:
            raise InputError(f"The deadline must be more than 0 seconds, not {deadline!r}.")
        self._reply: Callable[[Prompt], Awaitable[Reply]]
        if url is None:
            responder, threads = Responder.load(model, seed=seed), ThreadPoolExecutor(N_THREADS, "rasa-emotion")
            self._emotions, self._tagger = responder.generator.emotions, responder.tagger
            self._reply = lambda prompt: asyncio.wrap_future(threads.submit(lambda: responder.reply_all([prompt])[0]))
        elif model is not None or seed is not None:
            raise InputError("With a server, give `model` and `seed` to `rasa-emotion serve` and not here.")
        else:
            # The server may be down now, so it is not asked which emotions it has.
            self._emotions, self._reply = EMOTIONS, RemoteResponder(url, token).reply
            self._tagger = EmotionTagger.load()

    def request_in(self, metadata: Any) -> Request | None:
        """What a response's metadata asks for, if anything."""
        if not isinstance(metadata, Mapping) or "emotional" not in metadata:
            return None
        mode, emotion = (
            require_one_of(metadata["emotional"], (SELECT, PREFACE, GENERATE), "mode"),
            metadata.get("emotion"),
        )
        if emotion is not None:
            require_one_of(emotion, self._emotions, "emotion")
        return None if mode == SELECT else Request(mode, emotion)

    async def compose(self, conversation: Conversation, request: Request) -> Composition:
        if CRISIS in conversation.marks_this_turn or not conversation.turns:
            return Composition()
        if await self._is_crisis(conversation):
            return Composition(is_crisis=True)
        if conversation.marks_this_turn or (request.mode == PREFACE and not _wants_preface(conversation)):
            return Composition()
        emotion = request.emotion or label_in(conversation.parse_data, REPLY_EMOTION)
        tentative = not request.emotion and not is_certain(conversation.parse_data, REPLY_EMOTION)
        prompt = Prompt(conversation.turns, emotion, request.mode == PREFACE, tentative)
        try:
            # On a timeout, work that is still queued is cancelled, so a backlog cannot build up.
            reply = await asyncio.wait_for(self._reply(prompt), self._deadline)
        except asyncio.TimeoutError:
            logger.warning("No reply was generated within %s s, so the authored text is sent.", self._deadline)
            return Composition()
        except ServerError as error:
            logger.warning("The server gave no reply (%s), so the authored text is sent.", error)
            return Composition()
        except Exception:
            logger.exception("Generation failed, so the authored text is sent.")
            return Composition()
        if reply.declined:
            logger.debug("The generator declined (%s).", reply.declined)
        return Composition(reply.text, is_crisis=reply.declined == CRISIS)

    async def _is_crisis(self, conversation: Conversation) -> bool:
        """Decided here, in a bot with no tagger in its pipeline too, so that it never waits on the generator."""
        risk, message = label_in(conversation.parse_data, RISK), conversation.turns[-1]
        if risk is not None or not message.strip():
            return risk == CRISIS
        try:
            (reading,) = await asyncio.to_thread(self._tagger.read, [message])
        except Exception:
            logger.exception("The message's risk could not be read.")
            return False
        return reading.risk is not None and reading.risk.name == CRISIS


def _wants_preface(conversation: Conversation) -> bool:
    return label_in(conversation.parse_data, EMOTION) != NEUTRAL and PREFACE not in conversation.marks_last_turn
