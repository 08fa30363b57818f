"""Rasa's socket.io channel, mended so that replies arrive with `session_persistence: true`."""

import inspect
import uuid
from collections.abc import Awaitable, Callable
from typing import Any

from rasa.core.channels import socketio


class SocketIOInput(socketio.SocketIOInput):
    def blueprint(self, on_new_message: Callable[[Any], Awaitable[Any]]) -> Any:
        blueprint = super().blueprint(on_new_message)
        self.sio.on("session_request", self._start_session, namespace=self.namespace)
        return blueprint

    async def _start_session(self, sid: str, data: dict[str, Any] | None = None) -> None:
        session_id = (data or {}).get("session_id") or uuid.uuid4().hex
        if self.session_persistence:
            # From python-socketio 5.10 on this is a coroutine, which Rasa never awaits.
            entering = self.sio.enter_room(sid, session_id)
            if inspect.isawaitable(entering):
                await entering
        await self.sio.emit("session_confirm", session_id, room=sid)
