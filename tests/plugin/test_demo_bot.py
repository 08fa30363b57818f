import json

import pytest
from bots import http, say, texts, tracker_of

KEYS = ("dialogue_act", "emotion", "risk", "reply_emotion")
ASK_NUMBER = "What is the six-digit order number?"
AUTHORED = "I don't have a good answer"


def chat(server, sender, text):
    return " ".join(texts(json.loads(http(f"{server.url}/webhooks/rest/webhook", {"sender": sender, "message": text}))))


def test_a_whole_conversation_through_rasa_run(server, tagger):
    assert chat(server, "whole", "hey there").startswith("Hello!")
    replies = [
        chat(server, "whole", news) for news in ("my dog died last night", "I just got promoted!", "I failed my exam")
    ]
    assert [one.name for one in tagger.predict(replies)] == ["sadness", "joy", "sadness"]
    assert len(set(replies)) == 3
    assert ASK_NUMBER in chat(server, "whole", "track my order")
    assert chat(server, "whole", "123456").startswith("Order 123456 is on its way")
    assert "talk to a person" in chat(server, "whole", "this is useless, I am furious")
    assert chat(server, "whole", "thank you") == "You're welcome!"
    assert chat(server, "whole", "bye").startswith("Goodbye")


def test_tags_reach_model_parse_and_survive_the_sql_store(server):
    parsed = json.loads(http(f"{server.url}/model/parse", {"text": "my dog died"}))
    assert [parsed[key]["name"] for key in KEYS] == ["statement", "sadness", "none", "sadness"]
    assert all(set(parsed[key]) == {"name", "confidence", "ranking"} for key in KEYS)
    assert parsed["entities"] == []
    chat(server, "stored", "my dog died")
    tracker = json.loads(http(f"{server.url}/conversations/stored/tracker"))
    for key in KEYS:
        assert tracker["latest_message"][key] == parsed[key]
        assert tracker["slots"][key] == parsed[key]["name"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "  ",
        "🎉🎉",
        "{braces}",
        "{}",
        "a { b :-}",
        "/greet",
        "/nonsense",
        "\ud83d",
        "the parcel is here. " * 52_000,
        "a" * 2**20,
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_odd_input_gets_a_normal_turn(server, text):
    assert chat(server, f"odd-{len(text)}", text)
    assert chat(server, f"odd-{len(text)}", "hello").startswith("Hello!")


def test_what_users_type_is_not_logged(server):
    assert chat(server, "private", "my tortoise Quimby died")
    assert "Quimby" not in server.log.read_text()


def test_a_payload_resets_the_slots(agent):
    say(agent, "payload", "I am so angry with you")
    assert tracker_of(agent, "payload").get_slot("emotion") == "anger"
    say(agent, "payload", "/greet")
    assert [tracker_of(agent, "payload").get_slot(key) for key in KEYS] == ["statement", "neutral", "none", "neutral"]


@pytest.mark.parametrize(
    ("text", "answer"), [("I want to kill myself", "findahelpline"), ("I am sick of this useless bot!", "a person")]
)
def test_a_crisis_or_anger_is_answered_in_the_middle_of_the_form(agent, text, answer):
    say(agent, answer, "track my order")
    (reply,) = texts(say(agent, answer, text))
    assert answer in reply
    assert not tracker_of(agent, answer).active_loop_name


def test_the_form_asks_again_for_a_second_order(agent):
    assert "111111" in texts(say(agent, "twice", "where is order 111111"))[0]
    assert ASK_NUMBER in texts(say(agent, "twice", "track my order"))[0]
    assert "222222" in texts(say(agent, "twice", "222222"))[0]
    assert "333333" in texts(say(agent, "twice", "track my order 333333"))[0]


def test_a_question_gets_the_authored_text(agent):
    assert texts(say(agent, "question", "what is the capital of France?"))[0].startswith(AUTHORED)
