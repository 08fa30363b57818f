"""Rasa's Slack connector, reading messages as they were typed and answering each once."""

import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import Any

from rasa.core.channels import slack
from sanic import response
from sanic.request import Request

from rasa_emotion.channels.slack_text import as_typed

# Slack's last retry comes about five minutes after the first delivery.
MEMORY_SECONDS = 900


class SlackInput(slack.SlackInput):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._api_url: str | None = None
        self._answered: OrderedDict[tuple[str, str], float] = OrderedDict()
        # Rasa drops a retry after a timeout, although the first delivery may never have arrived.
        self.errors_ignore_retry = ()

    @classmethod
    def from_credentials(cls, credentials: dict[str, Any] | None) -> "SlackInput":
        channel: SlackInput = super().from_credentials(credentials)
        channel._api_url = (credentials or {}).get("slack_api_url")
        return channel

    @staticmethod
    def _sanitize_user_message(text: str, uids_to_remove: list[str] | None) -> str:
        return as_typed(text, uids_to_remove or [])

    async def process_message(
        self,
        request: Request,
        on_new_message: Callable[[Any], Awaitable[Any]],
        text: str,
        sender_id: str | None,
        metadata: Any,
    ) -> Any:
        if request.headers.get("content-type") == "application/json" and self._is_repeat(request.json["event"]):
            return response.text("")
        return await super().process_message(request, on_new_message, text, sender_id, metadata)

    def get_output_channel(self, channel: str | None = None, thread_id: str | None = None) -> Any:
        output = super().get_output_channel(channel, thread_id)
        if self._api_url:
            output.client.base_url = self._api_url.rstrip("/") + "/"
        return output

    def _is_repeat(self, event: dict[str, Any]) -> bool:
        """A mention arrives as two events with different ids, so a message is known by its channel and time stamp."""
        if "ts" not in event:
            return False
        now = time.monotonic()
        while self._answered and next(iter(self._answered.values())) < now - MEMORY_SECONDS:
            self._answered.popitem(last=False)
        key = (event.get("channel", ""), event["ts"])
        if key in self._answered:
            return True
        self._answered[key] = now
        return False
