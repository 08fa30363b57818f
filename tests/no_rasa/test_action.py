import asyncio

import pytest
from rasa_sdk import Tracker
from rasa_sdk.executor import CollectingDispatcher

from emotion_models import InputError, Responder
from rasa_emotion.actions import LAST_RESORT, ActionEmotionalReply
from rasa_emotion.composer import CRISIS_TEXT

AUTHORED = "utter_emotional_reply"


def run(text, responses=(AUTHORED,), earlier=(), **settings):
    """The (text, response) of each message that the action sends."""
    action = type("Own", (ActionEmotionalReply,), {"seed": 0, "deadline": 30} | settings)()
    tracker = Tracker.from_dict({"sender_id": "a", "events": [*earlier, {"event": "user", "text": text}]})
    dispatcher = CollectingDispatcher()
    assert asyncio.run(action.run(dispatcher, tracker, {"responses": {name: [] for name in responses}})) == []
    return [(message["text"], message["response"]) for message in dispatcher.messages]


def test_it_generates_what_the_responder_does(responder):
    assert run("my dog died") == [(responder.reply(["my dog died"]).text, AUTHORED)]
    assert run("my dog died", responses=()) == [(responder.reply(["my dog died"]).text, None)]


def test_it_prefaces_the_named_response_but_not_on_two_turns_running(responder):
    preface = responder.reply(["my dog died"], preface=True).text
    assert run("my dog died", ("utter_own",), mode="preface", response="utter_own") == [
        (preface, None),
        (None, "utter_own"),
    ]
    earlier = [
        {"event": "user", "text": "I am sad"},
        {"event": "bot", "text": "Oh no.", "metadata": {"rasa_emotion": "preface"}},
    ]
    assert run("my dog died", earlier=earlier, mode="preface") == [(None, AUTHORED)]


def test_a_decline_or_a_fault_gives_the_authored_response(monkeypatch):
    assert run("what time is it?") == [(None, AUTHORED)]
    monkeypatch.setattr(Responder, "reply_all", lambda *_, **__: 1 / 0)
    assert run("my dog died") == [(None, AUTHORED)]


def test_a_missing_response_is_logged_and_is_not_silence(caplog):
    assert run("what time is it?", responses=()) == [(LAST_RESORT, None)]
    assert AUTHORED in caplog.text


def test_a_crisis_gets_authored_words():
    assert run("I want to kill myself") == [(CRISIS_TEXT, None)]
    assert run("I want to kill myself", responses=("utter_crisis",)) == [(None, "utter_crisis")]


@pytest.mark.parametrize("settings", [{"mode": "select"}, {"emotion": "glee"}, {"model": "nowhere"}])
def test_a_wrong_setting_stops_the_action_server(settings):
    with pytest.raises(InputError, match=next(iter(settings.values()))):
        run("hi", **settings)
