"""Asks `rasa-emotion serve` for a reply."""

import json
import os
from contextlib import suppress
from urllib.parse import urlsplit

from emotion_models import InputError, Prompt, Reply
from emotion_models.responder import RECENT_TURNS
from emotion_models.text import clipped

TOKEN_VARIABLE = "RASA_EMOTION_TOKEN"
MAX_REQUEST_BYTES = 1_000_000


class ServerError(Exception):
    pass


class RemoteResponder:
    def __init__(self, url: str, token: str | None) -> None:
        if not _is_address(url):
            raise InputError("The server's address must look like http://HOST:PORT.")
        if not isinstance(token, str | None):
            raise InputError("The server's token must be text: put it in quotes.")
        # Rasa brings aiohttp; an action server may not have it.
        try:
            import aiohttp
        except ModuleNotFoundError as error:
            raise InputError("Using a server needs aiohttp: install rasa-emotion[client].") from error
        token = (token or os.environ.get(TOKEN_VARIABLE, "")).strip()
        self._aiohttp, self._url = aiohttp, f"{url.rstrip('/')}/reply"
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}

    async def reply(self, prompt: Prompt) -> Reply:
        """Sends no more than the models would read, so a huge paste is neither refused nor slow."""
        turns = [clipped(turn) for turn in prompt.turns[-RECENT_TURNS:]]
        body = {"turns": turns, "emotion": prompt.emotion, "preface": prompt.preface, "tentative": prompt.tentative}
        try:
            # A connection for each reply spreads them over replicas, and outlives no event loop.
            async with self._aiohttp.request(
                "POST", self._url, json=body, headers=self._headers, allow_redirects=False
            ) as response:
                status, content = response.status, await response.read()
        except self._aiohttp.ClientError as error:
            raise ServerError(str(error)) from error
        if status != 200:
            raise ServerError(f"it answered {status}: {content[:200].decode(errors='replace')!r}")
        return _reply_in(content)


def _is_address(url: object) -> bool:
    try:
        parts = urlsplit(str(url))
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _reply_in(content: bytes) -> Reply:
    """Whatever else answers at the address must not reach a user."""
    with suppress(ValueError):
        match json.loads(content):
            case {"text": str(text), "emotion": str(emotion), "declined": None} if text.strip():
                return Reply(text, emotion)
            case {"text": None, "emotion": str(emotion), "declined": str(reason)}:
                return Reply(None, emotion, reason)
    raise ServerError("its answer is not a reply")
