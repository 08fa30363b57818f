"""`rasa-emotion serve`"""

import argparse
import os

from emotion_models import InputError, Responder
from rasa_emotion.remote import TOKEN_VARIABLE

LOOPBACK = ("127.0.0.1", "localhost", "::1")
DRAIN_SECONDS = 25


def run(options: argparse.Namespace) -> None:
    token = os.environ.get(TOKEN_VARIABLE, "").strip() or None
    if options.host not in LOOPBACK and not token:
        raise InputError(f"Serving on '{options.host}' needs a token: set {TOKEN_VARIABLE} to a long random text.")
    if min(options.batch_size, options.queue_size) < 1 or options.threads < 0 or not 0 <= options.port < 2**16:
        raise InputError("--batch-size and --queue-size must be 1 or more, --threads 0 or more, --port under 65536.")
    try:
        import uvicorn

        from rasa_emotion.server.app import create_app
    except ModuleNotFoundError as error:
        raise InputError(f"The server needs {error.name}: install rasa-emotion[serve].") from error
    responder = Responder.load(options.model, seed=options.seed, device=options.device, threads=options.threads)
    responder.reply(["I passed my exam!"])  # A GPU's first batch is slow, so no client gets it.
    app = create_app(responder, token=token, batch_size=options.batch_size, queue_size=options.queue_size)
    uvicorn.run(
        app, host=options.host, port=options.port, ws="none", access_log=False, timeout_graceful_shutdown=DRAIN_SECONDS
    )
