import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml
from bots import BIN, Server, load_agent, train

from rasa_emotion.cli import main


@pytest.fixture(scope="session", autouse=True)
def rasa_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RASA_CACHE_DIRECTORY", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    main(["init", str(folder)])
    return folder


@pytest.fixture(scope="session")
def demo_model(demo):
    return train(demo)


@pytest.fixture(scope="session")
def agent(demo_model):
    return load_agent(demo_model, seed=0, deadline=30)


@pytest.fixture(scope="session")
def slack_api():
    """A stand-in for Slack's API that records what is posted to it."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(b'{"ok": true}')

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.posts = []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()


@pytest.fixture(scope="session")
def server(demo, demo_model, slack_api):
    """The demo bot under `rasa run`, with every channel and an SQL tracker store."""
    endpoints = {"nlg": {"type": "rasa_emotion.EmotionalNLG", "deadline": 30}}
    endpoints["tracker_store"] = {"type": "SQL", "dialect": "sqlite", "db": "trackers.db"}
    (demo / "endpoints.yml").write_text(yaml.safe_dump(endpoints))
    credentials = yaml.safe_load((demo / "credentials.yml").read_text())
    credentials["rasa_emotion.SocketIOInput"] = {"session_persistence": True}
    credentials["rasa_emotion.SlackInput"] = {
        "slack_token": "token",
        "slack_signing_secret": "secret",
        "slack_channel": "C1",
        "use_threads": True,
        "slack_api_url": f"http://127.0.0.1:{slack_api.server_port}/api",
    }
    (demo / "credentials.yml").write_text(yaml.safe_dump(credentials))
    with Server([BIN / "rasa", "run", "-i", "127.0.0.1", "--enable-api", "-m", demo_model], demo, "/status") as running:
        yield running
