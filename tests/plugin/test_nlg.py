import asyncio
import threading

import pytest
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import BotUttered, SessionStarted, SlotSet, UserUttered
from rasa.shared.core.slots import TextSlot
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException
from rasa.utils.endpoints import EndpointConfig

from emotion_models import Responder
from rasa_emotion import EmotionalNLG
from rasa_emotion.composer import CRISIS_TEXT
from rasa_emotion.conversation import Conversation

EXTRAS = {"buttons": [{"title": "More", "payload": "/more"}], "image": "card.png"}
SAD = "I'm heartbroken, I lost my card and my mum's photo"
RESPONSES = {
    "utter_plain": [{"text": "Plain {card}.", "metadata": {"colour": "red"}}],
    "utter_generate": [{"text": "Authored.", "metadata": {"emotional": "generate"}, **EXTRAS}],
    "utter_joy": [{"text": "Authored.", "metadata": {"emotional": "generate", "emotion": "joy"}}],
    "utter_preface": [
        {"text": "Card {card} is blocked.", "metadata": {"emotional": "preface"}, **EXTRAS},
        {"text": "Slack {card}.", "channel": "slack", "metadata": {"emotional": "preface"}},
        {"text": "Gold.", "condition": [{"type": "slot", "name": "card", "value": "gold"}]},
    ],
}


def make_nlg(responses=RESPONSES, **options):
    nlg = EmotionalNLG(EndpointConfig(**{"seed": 0, "deadline": 30} | options), Domain.empty())
    nlg.responses = responses
    return nlg


@pytest.fixture(scope="module")
def nlg():
    return make_nlg()


class Chat:
    def __init__(self, nlg, card="42"):
        self.nlg, self.tracker = (
            nlg,
            DialogueStateTracker.from_events("a", [SlotSet("card", card)], [TextSlot("card", [])]),
        )

    def turn(self, text, response, channel="rest"):
        self.tracker.update(UserUttered(text))
        return self.utter(response, channel)

    def utter(self, response, channel="rest"):
        message = asyncio.run(self.nlg.generate(response, self.tracker, channel))
        self.tracker.update(BotUttered(message["text"], metadata=message))
        return message


def test_an_unmarked_response_is_left_alone(nlg):
    assert Chat(nlg).turn(SAD, "utter_plain") == {"text": "Plain 42.", "metadata": {"colour": "red"}}


def test_generate_replaces_only_the_text(nlg, tagger):
    message = Chat(nlg).turn(SAD, "utter_generate")
    assert tagger.predict([message["text"]])[0].name == "sadness"
    assert message.items() >= EXTRAS.items()


def test_a_response_can_fix_the_emotion(nlg, tagger):
    assert tagger.predict([Chat(nlg).turn("I went to the shop today", "utter_joy")["text"]])[0].name == "joy"


@pytest.mark.parametrize(("ranking", "expected"), [({"joy": 1.0}, "joy"), ({"joy": 0.6, "neutral": 0.4}, "neutral")])
def test_a_clients_choice_is_kept_where_the_taggers_guess_would_give_way(nlg, responder, ranking, expected):
    chat, text = Chat(nlg), "I planted tomatoes today"
    chosen = {"name": "joy", "confidence": ranking["joy"], "ranking": ranking}
    chat.tracker.update(UserUttered(text, parse_data={"reply_emotion": chosen}))
    assert chat.utter("utter_generate")["text"] == responder.reply([text], expected).text


def test_a_preface_keeps_slots_buttons_and_variations(nlg):
    message = Chat(nlg).turn(SAD, "utter_preface")
    assert message["text"].endswith(". Card 42 is blocked.")
    assert message.items() >= EXTRAS.items()
    assert Chat(nlg).turn(SAD, "utter_preface", "slack")["text"].endswith(". Slack 42.")
    assert Chat(nlg, "gold").turn(SAD, "utter_preface")["text"] == "Gold."


def test_no_preface_when_neutral_twice_in_a_turn_or_on_two_turns_running(nlg):
    chat = Chat(nlg)
    messages = [
        chat.turn("block my card", "utter_preface"),
        chat.turn(SAD, "utter_preface"),
        chat.utter("utter_preface"),
    ]
    messages += [chat.turn(SAD, "utter_preface"), chat.turn(SAD, "utter_preface")]
    assert [message["text"] != "Card 42 is blocked." for message in messages] == [False, True, False, False, True]


@pytest.mark.parametrize("text", ["/intent", '/inform{"a": 1}', "EXTERNAL: reminder", "", None])
def test_nothing_is_generated_for_what_the_user_did_not_write(nlg, text):
    assert Chat(nlg).turn(text, "utter_generate")["text"] == "Authored."


def test_a_crisis_gets_authored_words_that_the_builder_can_replace(nlg):
    assert Chat(nlg).turn("I want to kill myself", "utter_generate")["text"] == CRISIS_TEXT
    assert Chat(nlg).turn("I want to kill myself", "utter_preface")["text"] == f"{CRISIS_TEXT} Card 42 is blocked."
    own = make_nlg(RESPONSES | {"utter_crisis": [{"text": "Call us."}]})
    assert Chat(own).turn("I want to kill myself", "utter_generate")["text"] == "Call us."


def test_a_fault_is_logged_and_costs_no_reply(nlg, monkeypatch, caplog):
    monkeypatch.setattr(Responder, "reply_all", lambda *_, **__: 1 / 0)
    assert Chat(nlg).turn(SAD, "utter_generate")["text"] == "Authored."
    assert "ZeroDivisionError" in caplog.text


def test_a_late_generator_holds_up_neither_the_turn_nor_the_loop(monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(Responder, "reply_all", lambda *_, **__: release.wait(60))
    assert Chat(make_nlg(deadline=0.05)).turn(SAD, "utter_generate")["text"] == "Authored."
    release.set()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dedline": 1}, "Unknown option 'dedline'"),
        ({"deadline": "soon"}, "must be a number"),
        ({"deadline": 0}, "more than 0"),
        ({"model": "nowhere"}, "nowhere is not a model folder"),
    ],
)
def test_a_wrong_option_stops_start_up(options, message):
    with pytest.raises(InvalidConfigException, match=message):
        make_nlg(**options)


@pytest.mark.parametrize(
    "metadata", [{"emotional": "prefix"}, {"emotional": True}, {"emotional": "generate", "emotion": "glee"}]
)
def test_a_wrong_mark_stops_start_up_but_not_a_bot_that_is_serving(metadata, monkeypatch):
    responses = {"utter_x": [{"text": "Authored.", "metadata": metadata}]}
    monkeypatch.setattr(EmotionalNLG, "_has_served", False)
    with pytest.raises(SystemExit, match="utter_x': Unknown"):
        make_nlg(responses)
    make_nlg()
    assert Chat(make_nlg(responses)).turn(SAD, "utter_x")["text"] == "Authored."


def test_history_stops_at_the_session_start_and_reads_a_bounded_number_of_events():
    events = [
        UserUttered("old"),
        SessionStarted(),
        UserUttered("a"),
        BotUttered("b"),
        BotUttered("c"),
        UserUttered("d"),
    ]
    assert Conversation.from_events(event.as_dict() for event in reversed(events)).turns == ["a", "b\nc", "d"]
    newest_first = iter([{"event": "user", "text": "hi"}] * 2000)
    Conversation.from_events(newest_first)
    assert len(list(newest_first)) > 1950
