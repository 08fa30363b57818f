import asyncio
import hashlib
import hmac
import json
import time
from urllib.error import HTTPError

import pytest
import socketio
from bots import http, wait_for

from rasa_emotion.channels.slack_text import as_typed


def deliver(server, user, text, ts, kind="message", headers=None, secret=b"secret", **fields):
    event = {"type": kind, "user": user, "text": text, "ts": ts, "channel": "C1", **fields}
    body, now = json.dumps({"event": event, "authorizations": [{"user_id": "UBOT"}]}), str(int(time.time()))
    signature = hmac.new(secret, f"v0:{now}:{body}".encode(), hashlib.sha256).hexdigest()
    signed = {"X-Slack-Request-Timestamp": now, "X-Slack-Signature": f"v0={signature}"}
    http(f"{server.url}/webhooks/slack/webhook", body.encode(), signed | (headers or {}))


def posts_in(slack_api, thread):
    return [post["text"] for post in slack_api.posts if post.get("thread_ts") == thread]


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("I &lt;3 you &amp; yours &gt;:(", "I <3 you & yours >:("),
        ("&amp;lt; &lt;@UBOT&gt; &copy", "&lt; <@UBOT> &copy"),
        ("<@UBOT> hello <@U2|ann> and <@U3>", "hello @ann and @U3"),
        ("<!here> see <#C9|help>", "@here see #help"),
        (
            "<http://a.example|a.example> <https://b.example?x=1&amp;y=2> <mailto:a@b.example|a@b.example>",
            "a.example https://b.example?x=1&y=2 a@b.example",
        ),
        (
            ":cry: :+1::skin-tone-3: :rage::slightly_frowning_face: :party_parrot: 10:30:15",
            "😢 👍 😡🙁 :party_parrot: 10:30:15",
        ),
    ],
)
def test_slack_markup_reads_as_it_was_typed(sent, typed):
    assert as_typed(sent, ["UBOT"]) == typed


def test_slack_tags_what_was_typed_and_cannot_be_made_to_ping(server, slack_api):
    deliver(server, "U1", "<@UBOT> tell <!channel> that my cat &amp; I are ill :cry:", "1.0", "app_mention")
    (reply,) = wait_for(lambda: posts_in(slack_api, "1.0"))
    assert not set(reply) & set("<>@*_~`")
    message = json.loads(http(f"{server.url}/conversations/U1/tracker"))["latest_message"]
    assert (message["text"], message["emotion"]["name"]) == ("tell @channel that my cat & I are ill 😢", "sadness")


def test_slack_answers_once_and_in_the_thread(server, slack_api):
    deliver(server, "U2", "<@UBOT> hello", "2.0")
    deliver(server, "U2", "<@UBOT> hello", "2.0", "app_mention")
    deliver(
        server, "U2", "<@UBOT> hello", "2.0", headers={"x-slack-retry-num": "1", "x-slack-retry-reason": "http_error"}
    )
    # A retry whose first delivery never arrived is answered.
    deliver(
        server,
        "U2",
        "bye",
        "2.5",
        thread_ts="2.0",
        headers={"x-slack-retry-num": "1", "x-slack-retry-reason": "http_timeout"},
    )
    wait_for(lambda: any("Goodbye" in text for text in posts_in(slack_api, "2.0")))
    assert [text.split()[0] for text in posts_in(slack_api, "2.0")] == ["Hello!", "Goodbye,"]


def test_slack_refuses_a_wrong_signature(server):
    with pytest.raises(HTTPError, match="400"):
        deliver(server, "U3", "hello", "3.0", secret=b"wrong")


def test_socketio_replies_arrive_with_session_persistence(server):
    async def visit(session_id, text):
        client, heard = socketio.AsyncClient(), asyncio.Queue()
        client.on("session_confirm", heard.put)
        client.on("bot_uttered", heard.put)
        await client.connect(server.url, transports=["polling"])
        await client.emit("session_request", {"session_id": session_id})
        session_id = await asyncio.wait_for(heard.get(), 30)
        await client.emit("user_uttered", {"message": text, "session_id": session_id})
        reply = await asyncio.wait_for(heard.get(), 30)
        await client.eio.disconnect(abort=True)  # A polite one waits out the long poll.
        return session_id, reply["text"]

    session_id, question = asyncio.run(visit(None, "track my order"))
    assert "order number" in question
    assert asyncio.run(visit(session_id, "123456"))[1].startswith("Order 123456")


@pytest.mark.parametrize("body", [[], {"message": "hi", "session": "U1"}, {"message": 5, "session": "a" * 32}])
def test_the_web_chat_refuses_a_malformed_request(server, body):
    with pytest.raises(HTTPError, match="400"):
        http(f"{server.url}/webhooks/web_chat/webhook", body)
