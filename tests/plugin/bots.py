"""Helpers that train, run and talk to real Rasa bots."""

import asyncio
import json
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

BIN = Path(sys.executable).parent


def train(folder, domain="domain.yml"):
    """Train in this process, which saves importing TensorFlow again. Rasa's cache goes in the working directory."""
    import rasa.api

    result = rasa.api.train(
        str(folder / domain), str(folder / "config.yml"), [str(folder / "data")], str(folder / "models")
    )
    assert result.code == 0
    return Path(result.model)


def load_agent(model, **nlg_options):
    from rasa.core.agent import Agent
    from rasa.utils.endpoints import EndpointConfig

    return Agent.load(model, generator=EndpointConfig(type="rasa_emotion.EmotionalNLG", **nlg_options))


def say(agent, sender, text, **message_options):
    """The bot's messages in answer to one of the user's."""
    from rasa.core.channels import UserMessage

    return asyncio.run(agent.handle_message(UserMessage(text, sender_id=sender, **message_options)))


def texts(messages):
    return [message.get("text") for message in messages]


def tracker_of(agent, sender):
    return asyncio.run(agent.tracker_store.retrieve(sender))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def http(url, body=None, headers=None):
    data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json", **(headers or {})})
    with urllib.request.urlopen(request, timeout=60) as answer:
        return answer.read().decode()


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


class Server:
    """A subprocess on 127.0.0.1 that is ready once `ready_path` answers."""

    def __init__(self, command, folder, ready_path, env=None):
        port = free_port()
        self.url, self.log = f"http://127.0.0.1:{port}", folder / f"server-{port}.log"
        self._ready_path = ready_path
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "--port", str(port)], cwd=folder, stdout=log, stderr=log, env=env
            )

    def __enter__(self):
        try:
            wait_for(self._is_ready, 180)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def _is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return http(self.url + self._ready_path)
        except OSError:
            return False
