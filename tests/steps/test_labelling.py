import json
import signal
from collections import Counter

import pytest
from toys import CUES, PAIRS, python, write_table

from emotion_models import EmotionTagger, InputError
from emotion_training import label, labelling
from emotion_training.generator_data import Dialogues
from emotion_training.recipes import read_generator_recipe
from emotion_training.workspace import Workspace

CHUNK = 50
LABEL = f"""
from emotion_training import label, labelling
labelling.CHUNK = {CHUNK}
label.main()
"""
# Dies with the third chunk's labels written, but not yet under their name.
KILLED = """
import os, pathlib, signal
calls, replace = iter(range(9)), pathlib.Path.replace
pathlib.Path.replace = lambda *paths: os.kill(os.getpid(), signal.SIGKILL) if next(calls) == 2 else replace(*paths)
"""
WORDS = [*CUES.values(), "so", "the", "dog", "am"]
# Mixed cues and none, of which the tagger is more or less sure.
MIXED = [(f"{c} {b} {a}", f"{a} {b} {c}") for a in WORDS for b in WORDS for c in WORDS]


@pytest.fixture
def mixed(new_project, monkeypatch):
    monkeypatch.setattr(labelling, "CHUNK", CHUNK)

    def make(**changes):
        project = new_project()
        write_table(project.folder / "pairs.tsv", "text reply", MIXED)
        arguments = project.recipe(as_assistant=False, **changes)
        return project, [*arguments, "--split", "all", "--out", str(project.folder / "out.jsonl")]

    return make


def written(project):
    return [json.loads(line) for line in (project.folder / "out.jsonl").read_text().splitlines()]


def kept(project):
    return {path.name: path.read_bytes() for path in project.runs.glob("labels/*/*.json")}


def test_each_reply_gets_the_taggers_label_and_the_shares_are_printed(project, capsys):
    label.main([*project.recipe(), "--split", "all", "--out", str(project.folder / "out.jsonl")])
    emotion_of = {cue: name for name, cue in CUES.items()}
    assert written(project) == [
        {"text": text, "reply": reply, "reply_emotion": emotion_of[reply.split()[1]]} for text, reply in PAIRS
    ]
    assert [line.split() for line in capsys.readouterr().out.splitlines()[-4:-1]] == [
        [name, "100", "33.3%"] for name in CUES
    ]


@pytest.mark.parametrize("non_emotion", [{"share": 0.35}, {"confidence": 0.8}])
def test_the_least_confident_replies_are_neutral(mixed, non_emotion):
    project, arguments = mixed(non_emotion=non_emotion)
    label.main(arguments)
    found = EmotionTagger.load(project.model("tagger")).predict([reply for _, reply in MIXED])
    rows = list(zip(found, (row["reply_emotion"] for row in written(project)), strict=True))
    neutral = [one.confidence for one, name in rows if name == "neutral"]
    others = [one.confidence for one, name in rows if name == one.name]
    assert len(neutral) + len(others) == len(MIXED)
    assert max(neutral) <= min(others)
    if "share" in non_emotion:
        assert len(neutral) / len(MIXED) == pytest.approx(0.35, abs=0.03)
    else:
        assert max(neutral) < 0.8 <= round(min(others), 4)


def test_training_takes_the_same_share_and_can_balance_the_emotions(mixed):
    def counts(**changes):
        project, _ = mixed(non_emotion={"share": 0.35}, **changes)
        recipe = read_generator_recipe(project.folder / "toy.yml")
        return Counter(pair.emotion for pair in Dialogues(recipe, Workspace(project.folder, project.runs, "toy")).train)

    found = counts()
    assert found["neutral"] / found.total() == pytest.approx(0.35, abs=0.03)
    assert counts(per_emotion=70) == dict.fromkeys([*CUES, "neutral"], 70)


def test_a_killed_run_goes_on_to_the_same_labels(mixed, monkeypatch):
    (whole, arguments), (killed, again) = mixed(), mixed()
    label.main(arguments)
    assert python("-c", KILLED + LABEL, *again).returncode == -signal.SIGKILL
    assert len(kept(killed)) == 2
    tagged, tag = [], labelling.ChunkTagger.__call__
    monkeypatch.setattr(labelling.ChunkTagger, "__call__", lambda self, texts: tagged.extend(texts) or tag(self, texts))
    label.main(again)
    assert tagged == [reply for _, reply in MIXED[2 * CHUNK :]]
    assert (kept(killed), written(killed)) == (kept(whole), written(whole))


def test_changed_data_gets_no_stale_labels(project):
    for cue in ("glad", "cross"):
        write_table(project.folder / "pairs.tsv", "text reply", [("hi", f"So {cue} about the dog.")])
        label.main([*project.recipe(), "--split", "all", "--out", str(project.folder / "out.jsonl")])
    assert written(project)[0]["reply_emotion"] == "anger"


def test_two_ray_workers_give_the_labels_of_one_process(mixed, tmp_path):
    (single, arguments), (spread, on_ray) = mixed(), mixed()
    label.main(arguments)
    # Without this file in the home folder, Ray asks the clouds' metadata addresses where it is running.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
    local = {"RAY_ADDRESS": "local", "RAY_USAGE_STATS_ENABLED": "0", "HOME": str(tmp_path)}
    local["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # On Linux too, this makes 127.0.0.1 the node's address.
    done = python("-c", LABEL, *on_ray, "--ray", "2", **local)
    assert done.returncode == 0, done.stderr
    assert len(kept(spread)) == 7
    assert (kept(spread), written(spread)) == (kept(single), written(single))


def test_a_recipe_that_cannot_be_labelled_says_why(project):
    with pytest.raises(InputError, match="`share` or `confidence`, not both"):
        label.main(project.recipe(non_emotion={"share": 0.3, "confidence": 0.5}))
    with pytest.raises(InputError, match="no usable pair"):
        label.main(project.recipe(min_words=9))
