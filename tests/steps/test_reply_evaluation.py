import json
import re

import pytest
from toys import CUES, TAGGER_OPTIMISER

from emotion_models import InputError
from emotion_training import compare, evaluate, train
from emotion_training.reply_scores import Relevance, Variety

MARKUP = "<script>alert(1)</script> & the dog"


@pytest.fixture(scope="module")
def trained(new_project):
    project = new_project()
    train.main(project.recipe(optimiser={"epochs": 12}))
    return project


def report(project):
    out = project.folder / "out"
    return json.loads((out / "generator-scores.json").read_bytes()), (out / "generator-report.html").read_text("utf-8")


@pytest.fixture
def options(tiny_bert):
    return lambda project: ["--embedder", tiny_bert, "--out", str(project.folder / "out")]


def test_a_generator_is_scored_beside_its_baselines(trained, options, capsys):
    evaluate.main(["generator", *trained.recipe(judge="tagger.yml"), *options(trained), "--decoding", "greedy"])
    scores, page = report(trained)
    assert list(scores["systems"]) == ["dec-rep", "no conditioning", "canned"]
    model, unconditioned, canned = scores["systems"].values()
    assert scores["judge_accuracy"] == 1
    assert model["by_tagger"]["accuracy"] == model["by_judge"]["accuracy"] == dict.fromkeys(CUES, 1)
    assert unconditioned["by_tagger"]["average"] == pytest.approx(1 / 3)
    assert unconditioned["by_tagger"]["confusion"]["joy"] == {"anger": 1, "fear": 0, "joy": 0}
    assert 1 < model["perplexity"] < 1.5
    assert model["emotion_parameters"] == 4 * 24 * 3
    assert canned["variety"]["unique"] == pytest.approx(1 / scores["messages"])
    assert canned["relevance"] == pytest.approx(canned["shuffled_relevance"], abs=1e-5)
    heat_map = model["attention"]["fear"]
    assert heat_map["reply"][:2] == ["so", "scared"]
    assert [len(row) for row in heat_map["weights"]] == [len(heat_map["source"])] * len(heat_map["reply"])
    assert [sum(row) for row in heat_map["weights"]] == pytest.approx([1] * len(heat_map["reply"]), abs=0.01)
    assert "<tr><td>dec-rep</td><td>100.0%</td><td>100.0%</td><td>100.0%</td>" in page
    assert page.count("<caption>Found by the judge</caption>") == 3
    assert "| dec-rep | 100.0% | 100.0% | 100.0% |" in capsys.readouterr().out


def test_the_page_escapes_text_and_needs_nothing_else(trained, options):
    messages = trained.folder / "messages.jsonl"
    messages.write_text("".join(json.dumps({"text": text}) + "\n" for text in (MARKUP, "half an emoji \ud83d")))
    arguments = [*trained.recipe("other"), *options(trained), "--on", str(messages), "--model", str(trained.model())]
    evaluate.main(["generator", *arguments])
    scores, page = report(trained)
    assert MARKUP in scores["systems"]["dec-rep"]["samples"]
    assert "&lt;script&gt;alert(1)&lt;/script&gt; &amp; the dog" in page
    assert not re.search(r"<script|<link|src=|https?:|&lt;t[dhr]", page)
    assert scores["judge_accuracy"] is None
    assert "The recipe names no judge" in page


def test_compare_trains_each_variant_from_one_start_and_goes_on_without_training_again(project, options, capsys):
    variants = ["enc-bef", "dec-rep+enc-att", "none"]
    arguments = [*project.recipe(optimiser={"epochs": 5}), *options(project), "--decoding=greedy", "--only", *variants]
    compare.main(arguments)
    scores, page = report(project)
    systems = scores["systems"]
    assert {name: one["emotion_parameters"] for name, one in systems.items()} == {
        "enc-bef": 16 * 3,
        "dec-rep+enc-att": (4 * 24 + 24 * 24) * 3,
        "none": 0,
        "canned": None,
    }
    assert systems["dec-rep+enc-att"]["by_tagger"]["average"] > 0.9
    assert systems["none"]["by_tagger"]["average"] == pytest.approx(1 / 3)
    assert systems["enc-bef"]["attention"]["joy"]["source"][:2] == ["<joy>", "[CLS]"]
    assert "<th>&lt;joy&gt;</th>" in page
    assert "<td>76.2%</td>" in page  # The paper's Enc-bef.
    assert capsys.readouterr().out.count("epoch 5/5, dev") == 4
    compare.main(arguments)
    assert "epoch" not in capsys.readouterr().out
    assert report(project) == (scores, page)


def test_what_is_missing_is_named(project, options, monkeypatch):
    with pytest.raises(InputError, match=r"toy\.yml has not been trained"):
        evaluate.main(["generator", *project.recipe(), *options(project)])
    project.recipe("judge", {"kind": "emotion", "optimiser": TAGGER_OPTIMISER, "sources": []})
    with pytest.raises(InputError, match=r"The judge is not trained yet: .*judge\.yml"):
        compare.main([*project.recipe(judge="judge.yml"), *options(project)])
    monkeypatch.setenv("WORLD_SIZE", "2")
    with pytest.raises(InputError, match="one process"):
        compare.main(project.recipe())


def test_variety_by_hand():
    assert Variety.of({"joy": ["A b c.", "a b c"], "fear": ["a d"]}) == Variety(4 / 8, 3 / 5, 2 / 3)


def test_only_replies_that_follow_their_message_beat_the_shuffled_control(tiny_bert):
    messages = ["dog", "key", "map", "pen"]
    relevance, shuffled = Relevance(tiny_bert, "cpu").against_shuffled(messages, {"joy": messages})
    assert relevance == pytest.approx(1, abs=1e-3)
    assert shuffled < 0.9
