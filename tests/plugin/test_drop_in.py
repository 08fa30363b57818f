"""The bot that `rasa init` writes, before and after `rasa-emotion add`."""

import asyncio
import os
import shutil
import sys
from importlib.resources import files

import pytest
import yaml
from bots import Server, load_agent, say, texts, tracker_of, train
from rasa.core.agent import Agent
from rasa.core.test import test as run_story_tests
from rasa.utils.endpoints import EndpointConfig

from rasa_emotion.cli import main

SCRIPT = ["hello", "I am very sad", "no", "are you a bot?", "bye"]
ACTIONS = """
from rasa_emotion.actions import ActionEmotionalReply

class Empathise(ActionEmotionalReply):
    response = "utter_cheer_up"
    deadline = 30
"""


def edit(path, change):
    data = yaml.safe_load(path.read_text())
    change(data)
    path.write_text(yaml.safe_dump(data))


@pytest.fixture
def bot(tmp_path):
    """With quicker components than the default ones; benchmarks/drop_in.py compares those."""
    folder = shutil.copytree(files("rasa") / "cli/initial_project", tmp_path / "bot")
    quick = {
        "pipeline": [{"name": "KeywordIntentClassifier"}],
        "policies": [{"name": "MemoizationPolicy"}, {"name": "RulePolicy"}],
    }
    edit(folder / "config.yml", lambda config: config.update(quick, assistant_id="a"))
    (folder / "components").mkdir()
    (folder / "components/__init__.py").write_text("raise ImportError('the plugin must not import this')")
    return folder


def outcome(agent, bot):
    stories = asyncio.run(run_story_tests(str(bot / "tests"), agent, e2e=True, disable_plotting=True))
    return stories["report"], [say(agent, "script", text) for text in SCRIPT]


def test_add_changes_no_result_and_a_marked_response_shows_each_mode(bot, monkeypatch):
    monkeypatch.syspath_prepend(bot)
    before = outcome(Agent.load(train(bot)), bot)
    assert all(before[1])
    main(["add", str(bot)])
    agent = load_agent(train(bot), seed=0, deadline=30)
    assert outcome(agent, bot) == before

    def cheer_up(sender, *variations):
        agent.nlg.responses = agent.domain.responses | {"utter_cheer_up": list(variations)}
        say(agent, sender, "hello")
        return texts(say(agent, sender, "I am very sad"))[0]

    condition = [{"type": "slot", "name": "reply_emotion", "value": "sadness"}]
    assert cheer_up("select", {"text": "Plain."}, {"text": "Gentle.", "condition": condition}) == "Gentle."
    assert cheer_up("preface", {"text": "Plain.", "metadata": {"emotional": "preface"}}).endswith(". Plain.")
    assert "Plain." not in cheer_up("generate", {"text": "Plain.", "metadata": {"emotional": "generate"}})


def test_a_bot_trains_again_when_rasa_restores_the_components_from_its_cache(bot):
    main(["add", str(bot), "--crisis"])
    train(bot)
    edit(bot / "domain.yml", lambda domain: domain["responses"].update(utter_crisis=[{"text": "Call us."}]))
    assert texts(say(load_agent(train(bot)), "a", "I want to end my life")) == ["Call us."]


def test_the_recipes_interrupt_a_form_that_takes_any_text_and_leave_the_stories(bot):
    def add_form(domain):
        domain["intents"].append("sign_up")
        mapping = {"type": "from_text", "conditions": [{"active_loop": "name_form", "requested_slot": "name"}]}
        domain["slots"] = {"name": {"type": "text", "influence_conversation": False, "mappings": [mapping]}}
        domain["forms"] = {"name_form": {"required_slots": ["name"]}}
        domain["responses"]["utter_ask_name"] = [{"text": "Your name?"}]

    edit(bot / "domain.yml", add_form)
    steps = [{"intent": "sign_up"}, {"action": "name_form"}, {"active_loop": "name_form"}]
    ending = [{"action": "name_form"}, {"active_loop": None}, {"action": "utter_happy"}]
    submit = {"rule": "submit", "condition": [{"active_loop": "name_form"}], "steps": ending}
    edit(bot / "data/rules.yml", lambda data: data["rules"].extend([{"rule": "start", "steps": steps}, submit]))
    before = outcome(Agent.load(train(bot)), bot)
    main(["add", str(bot), "--handoff", "--crisis"])
    agent = load_agent(train(bot))
    assert outcome(agent, bot) == before
    for text, answer in (
        ("I want to end my life", "findahelpline"),
        ("stop asking, I am furious with you!", "a person"),
    ):
        assert texts(say(agent, answer, "/sign_up")) == ["Your name?"]
        (reply,) = texts(say(agent, answer, text))
        tracker = tracker_of(agent, answer)
        assert (answer in reply, tracker.get_slot("name"), tracker.active_loop_name) == (True, None, None)
    say(agent, "calm", "/sign_up")
    say(agent, "calm", "Joy Smith")
    assert tracker_of(agent, "calm").get_slot("name") == "Joy Smith"


def test_the_action_replies_through_a_real_action_server(bot, tagger):
    (bot / "actions/actions.py").write_text(ACTIONS)
    edit(bot / "domain.yml", lambda domain: domain.update(actions=["action_emotional_reply"]))
    (bot / "data/stories.yml").unlink()
    steps = [{"intent": "mood_unhappy"}, {"action": "action_emotional_reply"}]
    edit(bot / "data/rules.yml", lambda data: data["rules"].append({"rule": "comfort", "steps": steps}))
    main(["add", str(bot)])
    command = [sys.executable, "-m", "rasa_sdk", "--actions", "actions"]
    with Server(command, bot, "/health", os.environ | {"SANIC_HOST": "127.0.0.1"}) as actions:
        agent = Agent.load(train(bot), action_endpoint=EndpointConfig(f"{actions.url}/webhook"))
        text, image = say(agent, "a", "I am very sad")
        assert tagger.predict([text["text"]])[0].name == "sadness"
        assert "cheer you up" not in text["text"]
        assert image["image"]
        assert "cheer you up" in say(agent, "b", "/mood_unhappy")[0]["text"]
