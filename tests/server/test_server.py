"""`rasa-emotion serve` as a process on 127.0.0.1, and the NLG class and the action as its clients."""

import asyncio
import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from dataclasses import asdict
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from prometheus_client.parser import text_string_to_metric_families
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException
from rasa.utils.endpoints import EndpointConfig
from rasa_sdk import Tracker
from rasa_sdk.executor import CollectingDispatcher

from emotion_models import Prompt, Responder
from rasa_emotion import EmotionalNLG
from rasa_emotion.actions import ActionEmotionalReply
from rasa_emotion.cli import main
from rasa_emotion.composer import CRISIS_TEXT
from rasa_emotion.remote import MAX_REQUEST_BYTES, TOKEN_VARIABLE

HOST, TOKEN, BATCH_SIZE, QUEUE_SIZE = "127.0.0.1", "sésame-42", 4, 6
SAD, CRISIS, AUTHORED = "my dog died", "I want to kill myself", "Authored."
# The real command, but the message HOLD keeps the model busy until a line comes in, so that no test depends on timing.
LAUNCHER = """
import sys
from emotion_models import Responder
from rasa_emotion.cli import main

def reply_all(self, prompts, real=Responder.reply_all):
    messages = [turn for prompt in prompts for turn in prompt.turns]
    if "HOLD" in messages:
        sys.stdin.readline()
    if "FAIL" in messages:
        raise RuntimeError("The model failed.")
    return real(self, prompts)

Responder.reply_all = reply_all
main()
"""


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)
    return result


def answer(connection):
    with closing(connection):
        response = connection.getresponse()
        content = response.read().decode()
    return response.status, json.loads(content) if "json" in response.headers["Content-Type"] else content


class Server:
    def __init__(self, process, log, token):
        self.process, self.log = process, log
        self.headers = {"Authorization": f"Bearer {token}".encode()} if token else {}
        self.port = int(wait_for(self._announcement)[1])
        self.url = f"http://{HOST}:{self.port}"
        self.get("/health")

    def _announcement(self):
        assert self.process.poll() is None, self.log.read_text()
        return re.search(r"Serving on http://127\.0\.0\.1:(\d+) \(device: cpu\)", self.log.read_text())

    def send(self, body=None, path="/reply", headers=None):
        """Returns the connection without waiting for its answer."""
        connection = HTTPConnection(HOST, self.port, timeout=120)
        data = json.dumps(body) if isinstance(body, dict) else body
        headers = {"Content-Type": "application/json"} | (self.headers if headers is None else headers)
        connection.request("GET" if body is None else "POST", path, data, headers)
        return connection

    def post(self, body, headers=None):
        return answer(self.send(body, headers=headers))

    def get(self, path, headers=None):
        return answer(self.send(None, path, headers))

    def metric(self, name, **labels):
        samples = (one for family in text_string_to_metric_families(self.get("/metrics")[1]) for one in family.samples)
        return sum(one.value for one in samples if (one.name, one.labels) == (f"rasa_emotion_{name}", labels))

    def enqueue(self, body):
        queued, connection = self.metric("queued"), self.send(body)
        wait_for(lambda: self.metric("queued") == queued + 1)
        return connection

    @contextmanager
    def busy(self):
        batches, connection = self.metric("batch_size_count"), self.send({"turns": ["HOLD"]})
        wait_for(lambda: self.metric("batch_size_count") == batches + 1)
        try:
            yield
        finally:
            self.process.stdin.write(b"\n")
        assert answer(connection)[0] == 200


@contextmanager
def serving(folder, token=""):
    options = f"serve --port 0 --seed 0 --device cpu --threads 1 --batch-size {BATCH_SIZE} --queue-size {QUEUE_SIZE}"
    command, log = [sys.executable, "-c", LAUNCHER, *options.split()], folder / "server.log"
    env = os.environ | {TOKEN_VARIABLE: token, "PYTHONUNBUFFERED": "1"}
    with (
        log.open("w") as out,
        subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, stdout=out, stderr=out, env=env) as process,
    ):
        try:
            yield Server(process, log, token)
        finally:
            process.kill()


@pytest.fixture(autouse=True)
def no_token(monkeypatch):
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("open")) as running:
        yield running


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("guarded"), TOKEN) as running:
        yield running


@pytest.mark.parametrize(
    ("body", "declined"),
    [
        ({"turns": [SAD]}, None),
        ({"turns": [SAD], "preface": True}, None),
        ({"turns": ["hi", "Hello!", "I passed my exam!"], "emotion": "joy"}, None),
        ({"turns": [f"{SAD}\ud800"]}, None),
        ({"turns": [CRISIS]}, "crisis"),
        ({"turns": ["what time is it?"]}, "question"),
        ({"turns": []}, "empty"),
    ],
)
def test_a_reply_is_the_responders(server, responder, body, declined):
    expected = responder.reply(**body)
    assert (expected.declined, bool(expected.text)) == (declined, not declined)
    assert server.post(body) == (200, asdict(expected))


def test_waiting_requests_are_batched_and_not_crossed_and_one_too_many_is_refused(server, responder):
    prompts = [
        Prompt([SAD]),
        Prompt([CRISIS]),
        Prompt(["I passed my exam!"], "joy"),
        Prompt(["what time is it?"]),
        Prompt(["I lost my job"], preface=True),
        Prompt(["you lost my parcel again"], "guilt"),
    ]
    expected = responder.reply_all(prompts[:BATCH_SIZE]) + responder.reply_all(prompts[BATCH_SIZE:])
    assert len(set(expected)) == QUEUE_SIZE
    with server.busy():
        batches, refused = server.metric("batch_size_count"), server.metric("requests_total", outcome="queue_full")
        connections = [server.enqueue(asdict(prompt)) for prompt in prompts]
        with closing(server.send({"turns": [SAD]})) as extra:
            refusal = extra.getresponse()
            assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")
            assert json.load(refusal) == {"detail": "The queue of 6 requests is full."}
        assert server.get("/health")[0] == 200
    assert [answer(one) for one in connections] == [(200, asdict(reply)) for reply in expected]
    assert server.metric("batch_size_count") == batches + 2
    assert server.metric("requests_total", outcome="queue_full") == refused + 1


def test_a_client_that_leaves_loses_its_place_quietly(server):
    with server.busy():
        logged, prompts = server.log.read_text(), server.metric("batch_size_sum")
        left = server.metric("requests_total", outcome="client_left")
        server.enqueue({"turns": [SAD]}).close()
        wait_for(lambda: server.metric("queued") == 0)
    assert server.metric("batch_size_sum") == prompts
    assert server.log.read_text() == logged
    assert server.metric("requests_total", outcome="client_left") == left + 1


def test_a_prompt_that_fails_spares_the_rest_of_its_batch(server, responder):
    with server.busy():
        failing, sound = server.enqueue({"turns": ["FAIL"]}), server.enqueue({"turns": [SAD]})
    assert answer(failing)[0] == 500
    assert answer(sound) == (200, asdict(responder.reply([SAD])))


def test_the_size_limit_is_exact_and_needs_no_body_to_refuse(server, responder):
    largest = json.dumps({"turns": [SAD]}).ljust(MAX_REQUEST_BYTES)
    refusal = (413, {"detail": "A request may be at most 1000000 bytes."})
    assert server.post(largest) == (200, asdict(responder.reply([SAD])))
    assert server.post(f"{largest} ") == refusal
    assert server.post(b"", {"Content-Length": str(10**10)}) == refusal
    assert server.post(b"", {"Transfer-Encoding": "chunked"})[0] == 411


@pytest.mark.parametrize(
    ("body", "status", "detail"),
    [
        (b'{"turns": [', 422, "Send a JSON object"),
        (b"", 422, "Send a JSON object"),
        (b'"hi"', 422, "Send a JSON object"),
        (b'{"turns": ["\xff"]}', 400, "parsing the body"),
        pytest.param(b"[" * 100_000, 400, "parsing the body", id="nested"),
        ({}, 422, "body.turns: "),
        ({"turns": SAD}, 422, "body.turns: "),
        ({"turns": [SAD, 5]}, 422, "body.turns.1: "),
        ({"turns": [SAD], "preface": "yes"}, 422, "body.preface: "),
        ({"turns": [SAD], "emotions": "joy"}, 422, "body.emotions: "),
        ({"turns": [SAD], "\ud800": 1}, 422, ""),
        ({"turns": [SAD], "emotion": "glee"}, 422, "Unknown emotion 'glee': choose from "),
        ({"turns": [SAD], "emotion": "\ud800"}, 422, "emotion"),
    ],
)
def test_a_bad_body_gets_one_sentence(server, body, status, detail):
    got, content = server.post(body)
    assert got == status
    assert detail in content["detail"]
    assert SAD not in content["detail"]


def test_a_body_sent_as_a_form_is_told_its_type(server):
    assert server.post({"turns": [SAD]}, {"Content-Type": "application/x-www-form-urlencoded"}) == (
        422,
        {"detail": "Send a JSON object, with `Content-Type: application/json`."},
    )


def test_health_lists_the_emotions(server, generator):
    assert server.get("/health") == (200, {"status": "ok", "emotions": list(generator.emotions)})


def test_metrics_count_outcomes(server):
    def counts():
        outcomes = [server.metric("requests_total", outcome=name) for name in ("answered", "crisis")]
        return [*outcomes, server.metric("request_seconds_count"), server.metric("batch_size_bucket", le="1.0")]

    before = counts()
    for text in (SAD, SAD, CRISIS):
        server.post({"turns": [text]})
    assert [now - then for now, then in zip(counts(), before, strict=True)] == [2, 1, 3, 3]


def test_openapi_describes_requests_and_refusals(server, guarded):
    description = server.get("/openapi.json")[1]
    assert set(description["paths"]) == {"/reply", "/health", "/metrics"}
    schemas = description["components"]["schemas"]
    assert {name: list(schema["properties"]) for name, schema in schemas.items()} == {
        "ReplyRequest": ["turns", "emotion", "preface", "tentative"],
        "ReplyResponse": ["text", "emotion", "declined"],
        "Refusal": ["detail"],
    }
    operation = description["paths"]["/reply"]["post"]
    assert set(operation["responses"]) == {"200", "400", "401", "411", "413", "422", "503"}
    assert "security" not in operation
    assert guarded.get("/openapi.json")[1]["paths"]["/reply"]["post"]["security"] == [{"HTTPBearer": []}]


def test_the_docs_page_needs_nothing_from_elsewhere(server):
    status, page = server.get("/docs")
    assert status == 200
    for part in ("POST /reply", "GET /health", "<code>turns</code><td>array", "The queue is full."):
        assert part in page
    links = set(re.findall(r'(?:href|src)="([^"]*)"', page))
    assert links == {"openapi.json", "#ReplyRequest", "#ReplyResponse", "#Refusal"}
    assert "<script" not in page


@pytest.mark.parametrize("given", [None, "Bearer", "Bearer wrong", f"Bearer {TOKEN}x", TOKEN])
def test_a_token_guards_replies_and_metrics_only(guarded, given):
    headers = {} if given is None else {"Authorization": given.encode()}
    assert guarded.post({"turns": [SAD]}, headers) == (
        401,
        {"detail": "Send the server's token as `Authorization: Bearer TOKEN`."},
    )
    statuses = [guarded.get(path, headers)[0] for path in ("/metrics", "/health", "/docs", "/openapi.json")]
    assert statuses == [401, 200, 200, 200]


def test_sigterm_drains_the_queue_and_the_log_holds_no_text_or_token(tmp_path, responder):
    private = f"{SAD} in Zanzibar"
    expected = responder.reply([private])
    with serving(tmp_path, TOKEN) as server:
        bodies = ({"turns": [private, "FAIL"]}, {"turns": private}, {"turns": [], "emotion": private}, private)
        assert [server.post(body)[0] for body in bodies] == [500, 422, 422, 422]
        assert server.get("/health?text=Zanzibar")[0] == 200
        with server.busy():
            waiting = server.enqueue({"turns": [private]})
            server.process.send_signal(signal.SIGTERM)
            wait_for(lambda: "Waiting for connections to close" in server.log.read_text())
            with pytest.raises(ConnectionRefusedError):
                server.get("/health")
        assert answer(waiting) == (200, asdict(expected))
        assert server.process.wait(120) == 0
    log = server.log.read_text()
    assert "The model failed." in log
    assert [secret for secret in ("Zanzibar", expected.text, TOKEN) if secret and secret in log] == []


def start_up_error(*options):
    with pytest.raises(SystemExit) as stopped:
        main(["serve", "--device", "cpu", "--threads", "1", "--port", "0", *options])
    return stopped.value.code


@pytest.fixture
def no_binding(monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It went on to bind."))


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
@pytest.mark.parametrize("token", ["", " "])
def test_another_host_without_a_token_is_refused_before_binding(no_binding, monkeypatch, host, token):
    monkeypatch.setenv(TOKEN_VARIABLE, token)
    assert start_up_error("--host", host) == (
        f"rasa-emotion: Serving on '{host}' needs a token: set RASA_EMOTION_TOKEN to a long random text."
    )


@pytest.mark.parametrize(
    ("option", "value", "sentence"),
    [
        ("--device", "cuda:99", "The device 'cuda:99' is absent"),
        ("--device", "tpu", "Unknown device 'tpu'"),
        ("--queue-size", "0", "--queue-size must be 1 or more"),
        ("--port", "65536", "--port under 65536"),
        ("--model", "nowhere", "nowhere"),
    ],
)
def test_a_wrong_option_is_one_sentence(no_binding, option, value, sentence):
    assert sentence in start_up_error(option, value)


def test_a_port_in_use_is_one_sentence(server):
    assert start_up_error("--port", str(server.port)) == (
        f"rasa-emotion: Cannot listen on 127.0.0.1, port {server.port} (Address already in use): "
        "choose another --host or --port."
    )


def through_nlg(text, mode="generate", **options):
    nlg = EmotionalNLG(EndpointConfig(**{"deadline": 120} | options), Domain.empty())
    nlg.responses = {"utter_it": [{"text": AUTHORED, "metadata": {"emotional": mode}}]}
    tracker = DialogueStateTracker.from_events("a", [UserUttered(text)])
    return asyncio.run(nlg.generate("utter_it", tracker, "rest"))["text"]


def through_action(text, mode="generate", **options):
    action = type("Own", (ActionEmotionalReply,), {"deadline": 120, "mode": mode} | options)()
    tracker = Tracker.from_dict({"sender_id": "a", "events": [{"event": "user", "text": text}]})
    dispatcher = CollectingDispatcher()
    asyncio.run(action.run(dispatcher, tracker, {"responses": {action.response: []}}))
    return " ".join(message["text"] or AUTHORED for message in dispatcher.messages)


@pytest.fixture(params=[through_nlg, through_action])
def say(request, monkeypatch, tagger):
    """What a bot with no tagger in its pipeline answers. It cannot generate for itself."""
    monkeypatch.setattr(Responder, "load", lambda *_, **__: pytest.fail("The bot loaded a generator."))
    monkeypatch.setattr(type(tagger), "load", lambda: tagger)
    return request.param


def test_a_bot_says_what_the_server_generates(say, server, responder):
    assert say(SAD, url=server.url) == responder.reply([SAD]).text
    assert say(SAD, "preface", url=f"{server.url}/") == f"{responder.reply([SAD], preface=True).text} {AUTHORED}"
    assert say("what time is it?", url=server.url) == AUTHORED
    assert say(CRISIS, url=server.url) == CRISIS_TEXT


def test_a_bot_clips_a_huge_paste_to_fit(say, server):
    before = server.metric("requests_total", outcome="too_long")
    assert say("The parcel came on Monday. " * 50_000, url=server.url) == AUTHORED
    assert server.metric("requests_total", outcome="too_long") == before + 1


def test_a_bot_sends_its_token(say, guarded, responder, monkeypatch, caplog):
    assert say(SAD, url=guarded.url, token=TOKEN) == responder.reply([SAD]).text
    assert say(SAD, url=guarded.url, token="wrong") == AUTHORED
    assert "it answered 401" in caplog.text
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    assert say(SAD, url=guarded.url) == responder.reply([SAD]).text


def test_a_slow_server_gives_the_authored_text(say, server, caplog):
    with server.busy():
        assert say(SAD, url=server.url, deadline=0.05) == AUTHORED
        assert say(CRISIS, url=server.url, deadline=0.05) == CRISIS_TEXT
        wait_for(lambda: server.metric("queued") == 0)
    assert "No reply was generated within 0.05 s" in caplog.text


def test_a_server_that_is_down_gives_the_authored_text(say, caplog):
    with socket.socket() as deaf:
        deaf.bind((HOST, 0))
        url = f"http://{HOST}:{deaf.getsockname()[1]}"
        assert [say(SAD, url=url), say(SAD, "preface", url=url)] == [AUTHORED, AUTHORED]
        assert [say(CRISIS, url=url), say(CRISIS, "preface", url=url)] == [CRISIS_TEXT, f"{CRISIS_TEXT} {AUTHORED}"]
    assert "The server gave no reply" in caplog.text


@pytest.fixture(scope="module")
def impostor():
    """Answers every request with its `answer`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            status, content = stand_in.answer
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((HOST, 0), Handler) as stand_in:
        threading.Thread(target=stand_in.serve_forever, daemon=True).start()
        yield stand_in
        stand_in.shutdown()


@pytest.mark.parametrize(
    "nonsense",
    [
        (200, b"<html>Welcome</html>"),
        (200, b"\xff"),
        (200, b"[]"),
        (200, b'{"text": "Hello."}'),
        (200, b'{"text": ["Hello."], "emotion": "joy", "declined": null}'),
        (200, b'{"text": "", "emotion": "joy", "declined": null}'),
        (200, b'{"text": "Hello.", "emotion": "joy", "declined": "hostile"}'),
        (502, b"\xffBad gateway"),
    ],
)
def test_nonsense_gives_the_authored_text_and_a_warning(say, impostor, caplog, nonsense):
    impostor.answer, url = nonsense, f"http://{HOST}:{impostor.server_port}"
    assert [say(SAD, url=url), say(CRISIS, url=url)] == [AUTHORED, CRISIS_TEXT]
    assert [record.levelname for record in caplog.records if record.name == "rasa_emotion.composer"] == ["WARNING"]


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ({"url": f"{HOST}:5056"}, "must look like http://HOST:PORT"),
        ({"url": f"http://{HOST}:port"}, "must look like http://HOST:PORT"),
        ({"url": 5056}, "must look like http://HOST:PORT"),
        ({"token": 1234}, "token must be text"),
        ({"seed": 0}, "give `model` and `seed` to `rasa-emotion serve`"),
    ],
)
def test_a_wrong_server_setting_stops_start_up(server, options, sentence):
    with pytest.raises(InvalidConfigException, match=sentence):
        EmotionalNLG(EndpointConfig(**{"url": server.url} | options), Domain.empty())
