"""`rasa-emotion serve`"""

import argparse
import os
import signal
import socket
import sys

from emotion_models import InputError, Responder
from emotion_models.devices import resolve_device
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
    device = resolve_device(options.device)
    responder = Responder.load(options.model, seed=options.seed, device=device, threads=options.threads)
    responder.reply(["I passed my exam!"])  # A GPU's first batch is slow, so no client gets it.
    app = create_app(responder, token=token, batch_size=options.batch_size, queue_size=options.queue_size)
    config = uvicorn.Config(app, ws="none", access_log=False, timeout_graceful_shutdown=DRAIN_SECONDS)
    with _listen(options.host, options.port) as listener:
        # Once it has drained, uvicorn passes the signal on to this handler.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        host = f"[{options.host}]" if listener.family == socket.AF_INET6 else options.host
        print(f"Serving on http://{host}:{listener.getsockname()[1]} (device: {device})", file=sys.stderr)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = str(error.strerror or error).partition(" (")[0]
        raise InputError(f"Cannot listen on {host}, port {port} ({reason}): choose another --host or --port.") from None
    # asyncio sets this only on its own sockets. Without it, a response's body waits for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
