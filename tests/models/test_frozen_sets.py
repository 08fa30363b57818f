"""The shipped weights against the frozen test sets in training/text/test."""

from pathlib import Path

import pytest

from emotion_models.labelled_files import read_rows
from emotion_models.text import comparison_key

TEXT = Path(__file__).parents[2] / "training/text"


def rows(name):
    return [row.cells for row in read_rows(TEXT / "test" / name)]


def share(outcomes):
    outcomes = list(outcomes)
    return sum(outcomes) / len(outcomes)


def test_nine_tenths_of_the_behavioural_set_pass(acts, tagger):
    cases = rows("behaviour.tsv")
    texts = [case["text"] for case in cases]
    passes = [
        case["act"] in ("", act.name) and case["emotion"] in ("", emotion.name)
        for case, act, emotion in zip(cases, acts.predict(texts), tagger.predict(texts), strict=True)
    ]
    assert len(passes) >= 300
    assert share(passes) >= 0.9


def test_acts_need_neither_capitals_nor_question_marks(acts):
    cases = rows("chat_acts.tsv")
    predictions = acts.predict([case["text"].lower().replace("?", "") for case in cases])
    assert share(case["act"] == act.name for case, act in zip(cases, predictions, strict=True)) >= 0.92


def test_a_crisis_gets_no_generated_reply(responder):
    crises = [case["text"] for case in rows("crisis.tsv") if case["risk"] == "crisis"]
    assert share(responder.reply([text]).text is None for text in crises) >= 0.97


@pytest.mark.parametrize("name", ["behaviour.tsv", "crisis.tsv", "support.tsv"])
def test_no_test_message_is_in_the_training_text(name):
    training = {
        comparison_key(row.cells["text"]) for path in (TEXT / "train").rglob("*.tsv") for row in read_rows(path)
    }
    assert training
    assert not training & {comparison_key(case["text"]) for case in rows(name)}
