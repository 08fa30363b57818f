"""The HTTP interface of a responder. It keeps no state between requests."""

import asyncio
import time
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from pydantic import BaseModel, Field, StrictBool, StrictStr

from emotion_models import InputError, Prompt, Reply, Responder
from emotion_models.labels import require_one_of
from rasa_emotion.server.batcher import Batcher, QueueFullError
from rasa_emotion.server.docs_page import docs_page
from rasa_emotion.server.gate import Gate

OPEN_PATHS = ("/health", "/docs", "/openapi.json")
CLIENT_LEFT = 499
REFUSALS = {
    400: "The body cannot be decoded.",
    401: "The server has a token, and it was not sent as `Authorization: Bearer TOKEN`.",
    411: "The body was sent in chunks.",
    413: "The request is too large.",
    422: "The body is not JSON, or a field is wrong.",
    503: "The queue is full.",
}


class ReplyRequest(BaseModel, extra="forbid"):
    turns: list[StrictStr] = Field(description="The user's and the bot's turns alternately, ending with the user's.")
    emotion: StrictStr | None = Field(None, description="By default, one that suits the last turn.")
    preface: StrictBool = Field(False, description="One sentence, never a question, to stand before an authored text.")
    tentative: StrictBool = Field(False, description="The emotion is a tagger's guess, and may give way to neutral.")


class ReplyResponse(BaseModel):
    text: str | None = Field(description="Null when declined.")
    emotion: str = Field(description="The one asked for, or else the one chosen.")
    declined: str | None = Field(description="Why there is no text, such as `crisis` or `question`.")


class Refusal(BaseModel):
    detail: str = Field(description="One sentence on what is wrong.")


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self.requests = Counter("rasa_emotion_requests", "Requests by outcome.", ["outcome"], registry=registry)
        self.seconds = Histogram("rasa_emotion_request_seconds", "Time in the queue and the model.", registry=registry)
        self.queued = Gauge("rasa_emotion_queued", "Requests waiting for a batch.", registry=registry)
        self.batch_sizes = Histogram(
            "rasa_emotion_batch_size", "Requests in a batch.", buckets=(1, 2, 4, 8, 16, 32, 64), registry=registry
        )


def create_app(responder: Responder, *, token: str | None, batch_size: int, queue_size: int) -> FastAPI:
    metrics = Metrics()

    def reply_all(prompts: Sequence[Prompt]) -> list[Reply]:
        metrics.batch_sizes.observe(len(prompts))
        return responder.reply_all(prompts)

    batcher = Batcher(reply_all, batch_size, queue_size)
    metrics.queued.set_function(batcher.__len__)
    # FastAPI's own pages load their scripts from a CDN.
    app = FastAPI(title="rasa-emotion", version=version("rasa-emotion"), docs_url=None, redoc_url=None)
    app.add_middleware(Gate, token=token, open_paths=OPEN_PATHS)
    app.add_exception_handler(RequestValidationError, _explain)
    # The gate checks the token; this only documents it.
    documented = [Depends(HTTPBearer(auto_error=False))] if token else []
    refusals: dict[int | str, dict[str, Any]] = {
        status: {"description": meaning, "model": Refusal} for status, meaning in REFUSALS.items()
    }

    @app.post("/reply", response_model=ReplyResponse, responses=refusals, dependencies=documented)
    async def reply(body: ReplyRequest, request: Request) -> Reply:
        """Answer the last turn, or decline with a reason."""
        start = time.perf_counter()
        try:
            if body.emotion is not None:
                require_one_of(body.emotion, responder.generator.emotions, "emotion")
            answer = await _while_connected(
                request, batcher, Prompt(body.turns, body.emotion, body.preface, body.tentative)
            )
        except InputError as error:
            raise HTTPException(422, str(error)) from None
        except QueueFullError:
            metrics.requests.labels("queue_full").inc()
            raise HTTPException(503, f"The queue of {queue_size} requests is full.", {"Retry-After": "1"}) from None
        if answer is None:
            metrics.requests.labels("client_left").inc()
            raise HTTPException(CLIENT_LEFT, "The client left.")
        metrics.seconds.observe(time.perf_counter() - start)
        metrics.requests.labels(answer.declined or "answered").inc()
        return answer

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """Answers once the models are loaded, with the emotions that can be asked for."""
        return {"status": "ok", "emotions": responder.generator.emotions}

    @app.get("/metrics", response_class=Response, dependencies=documented)
    async def prometheus() -> Response:
        """Prometheus metrics."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @app.get("/docs", include_in_schema=False)
    async def docs() -> HTMLResponse:
        return HTMLResponse(docs_page(app.openapi()))

    return app


async def _while_connected(request: Request, batcher: Batcher, prompt: Prompt) -> Reply | None:
    """A client that has given up loses its place, so that a backlog is not spent on replies that nobody will read."""
    answer, departure = asyncio.create_task(batcher.reply(prompt)), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([answer, departure], return_when=asyncio.FIRST_COMPLETED)
        return answer.result() if answer.done() else None
    finally:
        answer.cancel()
        departure.cancel()


async def _explain(_: Request, error: Exception) -> JSONResponse:
    """One sentence, which does not echo the turns."""
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    if tuple(first["loc"]) == ("body",) or first["type"] == "json_invalid":
        return JSONResponse({"detail": "Send a JSON object, with `Content-Type: application/json`."}, 422)
    place = ".".join(map(str, first["loc"])).encode(errors="replace").decode()
    return JSONResponse({"detail": f"{place:.100}: {first['msg']}."}, 422)
