"""A chat page for any bot, and the endpoint that it posts to."""

import re
from collections.abc import Awaitable, Callable
from importlib.resources import files
from typing import Any

from rasa.core.channels.channel import CollectingOutputChannel, InputChannel, UserMessage
from rasa.shared.core.events import UserUttered
from sanic import Blueprint, response
from sanic.request import Request
from sanic.response import HTTPResponse

from emotion_models.labels import EMOTIONS
from rasa_emotion.options import check_options, config_errors
from rasa_emotion.parse_keys import ACT, EMOTION, REPLY_EMOTION

MAX_REQUEST_BYTES = 4_000_000
_FILES = {"": "text/html", "chat.css": "text/css", "chat.js": "text/javascript"}
_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src * data:", "X-Content-Type-Options": "nosniff"}
_SESSION = re.compile(r"[0-9a-f]{32}")

OnMessage = Callable[[UserMessage], Awaitable[Any]]


class WebChatOutput(CollectingOutputChannel):
    @classmethod
    def name(cls) -> str:
        return WebChat.name()


class WebChat(InputChannel):
    """Customers see neither tags nor the emotion menu unless the builder turns them on."""

    def __init__(self, show_tags: bool = False, emotion_menu: bool = False) -> None:
        self._show_tags, self._emotion_menu = show_tags, emotion_menu

    @classmethod
    def name(cls) -> str:
        return "web_chat"

    @classmethod
    def from_credentials(cls, credentials: dict[str, Any] | None) -> "WebChat":
        with config_errors(cls.__name__):
            check_options(credentials or {}, {"show_tags": (bool,), "emotion_menu": (bool,)})
        return cls(**(credentials or {}))

    def blueprint(self, on_new_message: OnMessage) -> Blueprint:
        blueprint = Blueprint(self.name())

        async def page(request: Request, name: str = "") -> HTTPResponse:
            if name not in _FILES:
                return response.text("Not found.", status=404)
            if not name and not request.path.endswith("/"):
                return response.redirect(f"{self.name()}/")  # The page's links are relative.
            content = (files(__package__) / "page" / (name or "index.html")).read_bytes()
            return response.raw(content, content_type=f"{_FILES[name]}; charset=utf-8", headers=_HEADERS)

        async def settings(request: Request) -> HTTPResponse:
            return response.json({"emotions": EMOTIONS if self._emotion_menu else []})

        async def webhook(request: Request) -> HTTPResponse:
            return await self._answer(request, on_new_message)

        blueprint.add_route(page, "/", name="page")
        blueprint.add_route(page, "/page/<name>", name="file")
        blueprint.add_route(settings, "/settings")
        blueprint.add_route(webhook, "/webhook", methods=["POST"])
        return blueprint

    async def _answer(self, request: Request, on_new_message: OnMessage) -> HTTPResponse:
        if len(request.body) > MAX_REQUEST_BYTES:
            return response.json({"error": "That message is over the limit of 4 MB."}, status=413)
        body = request.json if isinstance(request.json, dict) else {}
        if not isinstance(body.get("message"), str) or not _SESSION.fullmatch(str(body.get("session"))):
            return response.json({"error": "Send a `message` string and a `session` of 32 hex digits."}, status=400)
        metadata = (
            {REPLY_EMOTION: body.get(REPLY_EMOTION)}
            if self._emotion_menu and body.get(REPLY_EMOTION) in EMOTIONS
            else {}
        )
        # The prefix keeps a visitor out of the conversations of other channels.
        sender, output = f"web-{body['session']}", WebChatOutput()
        message = UserMessage(body["message"], output, sender, input_channel=self.name(), metadata=metadata)
        await on_new_message(message)
        tags = await _tags(request.app.ctx.agent, message) if self._show_tags else {}
        return response.json({"replies": output.messages, "tags": tags})


async def _tags(agent: Any, message: UserMessage) -> dict[str, Any]:
    tracker = await agent.tracker_store.retrieve_full_tracker(message.sender_id)
    for event in reversed(tracker.events if tracker else []):
        if isinstance(event, UserUttered) and event.message_id == message.message_id:
            return {key: event.parse_data[key] for key in (ACT, EMOTION, REPLY_EMOTION) if key in event.parse_data}
    return {}
