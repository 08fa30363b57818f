import asyncio
import json
import shutil
from pathlib import Path

import pytest
import yaml
from bots import load_agent, say, tracker_of, train
from rasa.shared.exceptions import InvalidConfigException

import emotion_models
from emotion_models.adaptation import adapt
from emotion_models.folder import ModelFolder
from emotion_models.labelled_files import read_rows
from emotion_training import evaluate

NEW_LABELS = [row.cells for row in read_rows(Path(__file__).parents[2] / "training/text/test/new_labels.tsv")]
ACT, TAGGER, SELECTOR, ROUTER = (
    {"name": f"rasa_emotion.{name}"}
    for name in ("DialogueActClassifier", "EmotionTagger", "EmotionResponseSelector", "EmotionRouter")
)


def write_bot(folder, pipeline, nlu=(), slots=("emotion",)):
    (folder / "data").mkdir(exist_ok=True)
    config = {"recipe": "default.v1", "assistant_id": "a", "language": "en-US", "policies": [{"name": "RulePolicy"}]}
    intents = [{"intent": "hello", "examples": "- hi\n- hey\n"}, *nlu]
    domain = {"intents": [one["intent"] for one in intents], "responses": {"utter_hi": [{"text": "Hi."}]}}
    domain["slots"] = {name: {"type": "any", "mappings": [{"type": "custom"}]} for name in slots}
    files = {
        "config.yml": config | {"pipeline": [{"name": "KeywordIntentClassifier"}, *pipeline]},
        "domain.yml": domain,
        "data/nlu.yml": {"nlu": intents},
        "data/rules.yml": {"rules": [{"rule": "hi", "steps": [{"intent": "hello"}, {"action": "utter_hi"}]}]},
    }
    for name, content in files.items():
        (folder / name).write_text(yaml.safe_dump({"version": "3.1"} | content if name != "config.yml" else content))
    return folder


def names(agent, text, *keys):
    parsed = asyncio.run(agent.parse_message(text))
    return [parsed[key]["name"] for key in keys]


def test_labels_in_nlu_yml_adapt_the_models_and_travel_in_the_archive(tmp_path):
    lost, sorry = (
        [row["text"] for row in NEW_LABELS if row["label"] == label][:20] for label in ("confusion", "apology")
    )
    nlu = [
        {"intent": "lost", "metadata": {"emotion": "Confusion"}, "examples": "".join(f"- {text}\n" for text in lost)},
        {"intent": "sorry", "examples": [{"text": text, "metadata": {"dialogue_act": "apology"}} for text in sorry]},
    ]
    model = train(
        write_bot(tmp_path, [ACT, TAGGER, SELECTOR | {"by_emotion": {"confusion": "guilt", "joy": "love"}}], nlu)
    )
    agent = load_agent(model)
    assert names(agent, "I'm confused about my plan", "emotion", "reply_emotion") == ["confusion", "guilt"]
    assert names(agent, "sorry for the trouble", "dialogue_act") == ["apology"]
    assert names(agent, "I got the job!", "emotion", "reply_emotion") == ["joy", "love"]
    assert names(agent, "my dog died", "dialogue_act", "reply_emotion") == ["statement", "sadness"]
    evaluate.main(["emotion", str(tmp_path / "data/nlu.yml"), "--model", str(model), "--out", str(tmp_path)])
    assert json.loads((tmp_path / "emotion-scores.json").read_text())["accuracy"] >= 0.9


def test_a_changed_model_folder_invalidates_rasas_cache(tmp_path):
    shipped = ModelFolder.read("act")
    shipped.write(tmp_path / "own")
    write_bot(tmp_path, [ACT | {"model": str(tmp_path / "own")}])
    assert names(load_agent(train(tmp_path)), "zorp zorp", "dialogue_act") != ["alien"]
    adapt(shipped, ["zorp zorp", "zorp", "zorp zorp zorp"], ["alien"] * 3).write(tmp_path / "own")
    model = train(tmp_path)
    shutil.rmtree(tmp_path / "own")
    assert names(load_agent(model), "zorp zorp", "dialogue_act") == ["alien"]


@pytest.fixture(scope="module")
def renamed(tmp_path_factory):
    pipeline = [TAGGER | {"slots": {"emotion": "mood", "risk": None}}, SELECTOR]
    return load_agent(
        train(write_bot(tmp_path_factory.mktemp("bot"), pipeline, slots=("emotion", "mood", "risk", "reply_emotion")))
    )


def test_slots_can_be_renamed_and_by_default_no_client_chooses_the_emotion(renamed):
    say(renamed, "a", "hi, my dog died", metadata={"reply_emotion": "joy"})
    slots = tracker_of(renamed, "a").current_slot_values()
    assert [slots[name] for name in ("emotion", "mood", "risk", "reply_emotion")] == [None, "sadness", None, "sadness"]


def test_a_fault_in_a_tagger_is_logged_and_costs_no_reply(renamed, monkeypatch, caplog):
    monkeypatch.setattr(emotion_models.EmotionTagger, "read", lambda *_: 1 / 0)
    assert say(renamed, "b", "hi")[0]["text"] == "Hi."
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        ([ACT | {"modle": "x"}], "DialogueActClassifier: Unknown option 'modle'"),
        ([ACT | {"model": "nowhere"}], "nowhere is not a model folder"),
        ([ACT | {"slots": {"emotion": "x"}}], "Unknown key under `slots` 'emotion'"),
        ([SELECTOR | {"by_act": {}}, TAGGER], "Put rasa_emotion.EmotionTagger before it"),
        ([TAGGER | {"min_confidence": 35}], "from 0 to 1"),
        ([TAGGER, SELECTOR | {"by_emotion": {"anger": "sorry"}}], "Unknown reply emotion 'sorry'"),
        ([TAGGER, SELECTOR | {"by_emotion": {"angry": "guilt"}}], "Unknown emotion 'angry'"),
        ([TAGGER, ROUTER | {"routes": [{"when": {"risk": "crises"}, "intent": "x"}]}], "Unknown risk 'crises'"),
        ([TAGGER, ROUTER | {"routes": [{"when": {"risk": "crisis"}}]}], "needs `when` and `intent`"),
    ],
)
def test_wrong_configuration_stops_training_with_one_sentence(tmp_path, pipeline, message):
    with pytest.raises(InvalidConfigException, match=message) as caught:
        train(write_bot(tmp_path, pipeline))
    assert "\n" not in str(caught.value)
