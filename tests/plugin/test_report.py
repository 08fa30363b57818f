import asyncio
import re

import pytest
from rasa.core.tracker_store import SQLTrackerStore
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, BotUttered, SessionStarted, SlotSet, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_emotion.cli import main

DAY = 86_400


def user(text, intent, day, **tags):
    parse_data = {"text": text, "intent": {"name": intent}} | {key: {"name": name} for key, name in tags.items()}
    return UserUttered(text, {"name": intent}, [], parse_data, timestamp=day * DAY)


def bot(response, day):
    return BotUttered("words", metadata={"utter_action": response}, timestamp=day * DAY)


def test_the_report_tags_old_history_and_names_what_upsets_users(tmp_path):
    restart = [ActionExecuted("action_session_start", timestamp=101 * DAY), SessionStarted(timestamp=101 * DAY)]
    conversations = {
        "<i>cross</i>": [
            user("can I have a refund", "refund", 100),
            SlotSet("unknown", 1, timestamp=100 * DAY),
            bot("utter_no", 100),
            user("I am furious <script>alert(1)</script>", "other", 100),
            *restart,
            user("/greet", "greet", 102),
        ],
        "calm": [user("can I have a refund", "refund", 102), bot("utter_no", 102), user("ok", "affirm", 102)],
        "tagged": [user("x", "other", 102, emotion="confusion", dialogue_act="question", risk="none")],
    }
    store = SQLTrackerStore(Domain.empty(), db=str(tmp_path / "old.db"))
    for sender, events in conversations.items():
        asyncio.run(store.save(DialogueStateTracker.from_events(sender, events)))
    (tmp_path / "endpoints.yml").write_text("tracker_store: {type: SQL, dialect: sqlite, db: old.db}")
    main(["report", str(tmp_path), "-o", str(tmp_path / "out.html")])
    page = (tmp_path / "out.html").read_text()
    words = " ".join(re.sub("<[^>]+>", " ", page).split())
    assert "5 typed messages in 3 conversations; 0 tagged as a crisis. 4 had no stored tags" in words
    assert "utter_no 1 0 2 50%" in words
    assert "refund 1 0 2 50%" in words
    assert "1970-04-11: 1 anger" in page
    assert "1970-04-13: 1 confusion" in page
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert re.findall("<summary>(.*?) <", page) == ["&lt;i&gt;cross&lt;/i&gt;"]


@pytest.mark.parametrize(
    ("endpoints", "message"),
    [
        (None, "endpoints.yml does not exist"),
        ("nlg: {url: x}", "no lasting tracker store"),
        ("tracker_store: {type: SQL}", "rasa.db does not exist"),
    ],
)
def test_a_bot_without_stored_conversations_is_told_why(tmp_path, endpoints, message):
    if endpoints:
        (tmp_path / "endpoints.yml").write_text(endpoints)
    with pytest.raises(SystemExit, match=message):
        main(["report", str(tmp_path)])
