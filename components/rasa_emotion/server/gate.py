"""Refuses a request before its body is read: one with no valid token, or one that is too large."""

import hmac
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from rasa_emotion.remote import MAX_REQUEST_BYTES


class Gate:
    def __init__(self, app: ASGIApp, token: str | None, open_paths: Collection[str]) -> None:
        self._app, self._token, self._open_paths = app, token, open_paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope["path"], Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, path: str, headers: Headers) -> JSONResponse | None:
        given = headers.get("authorization", "").encode("latin-1")  # the bytes as they were sent
        if (
            self._token
            and path not in self._open_paths
            and not hmac.compare_digest(given, f"Bearer {self._token}".encode())
        ):
            detail = "Send the server's token as `Authorization: Bearer TOKEN`."
            return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
        if "transfer-encoding" in headers:
            return JSONResponse({"detail": "Send the body whole, with a Content-Length."}, 411)
        if int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
            return JSONResponse({"detail": f"A request may be at most {MAX_REQUEST_BYTES} bytes."}, 413)
        return None
