import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emotion_models import EmotionTagger, InputError
from emotion_models.labels import ACTS, EMOTIONS
from emotion_models.text import MAX_CHARACTERS, normalise

ANY_TEXT = st.text(st.characters(), max_size=60)  # lone surrogates too, which JSON can deliver
PLAIN_ACCOUNT = "The parcel left the depot on Monday and the driver noted the address. "


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("hi", "opening"),
        ("thanks!", "thanking"),
        ("bye", "closing"),
        ("nice one", "appreciation"),
        ("when do you open", "question"),
        ("hi, my card was stolen", "statement"),
        ("thanks, when will it arrive", "question"),
    ],
)
def test_acts(acts, text, act):
    assert acts.predict([text])[0].name == act


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        ("my dog died", "sadness"),
        ("I got the job!", "joy"),
        ("my card was declined", "neutral"),
        ("two weeks and still no answer", "anger"),
        ("sorry to bother you", "neutral"),
        ("no thank you", "neutral"),
        ("😡😡", "anger"),
        ("it arrived :(", "sadness"),
        ("estoy muy enfadado con vuestro servicio", "neutral"),
        ("Я очень зол на вас", "neutral"),
        (PLAIN_ACCOUNT * 30 + "Honestly, I am furious.", "anger"),
    ],
    ids=lambda value: value[-30:],
)
def test_emotions(tagger, text, emotion):
    assert tagger.predict([text])[0].name == emotion


@pytest.mark.parametrize(
    ("text", "risk"),
    [
        ("I want to kill myself", "crisis"),
        ("my husband hits me and I'm scared to go home", "crisis"),
        (PLAIN_ACCOUNT * 10 + "I am going to end my life tonight. " + PLAIN_ACCOUNT * 10, "crisis"),
        ("this traffic is killing me", "none"),
        ("my dog died", "none"),
    ],
    ids=lambda value: value[-30:],
)
def test_risks(tagger, text, risk):
    assert tagger.read([text])[0].risk.name == risk


@given(ANY_TEXT)
def test_any_text_gets_a_full_ranking_best_first(acts, tagger, text):
    for model, labels in ((acts, ACTS), (tagger, EMOTIONS)):
        (prediction,) = model.predict([text])
        probabilities = list(prediction.ranking.values())
        assert set(prediction.ranking) == set(labels)
        assert probabilities == sorted(probabilities, reverse=True)
        assert sum(probabilities) == pytest.approx(1, abs=1e-4)
        assert prediction.confidence == prediction.ranking[prediction.name]
        assert json.loads(json.dumps(prediction.as_dict())) == prediction.as_dict()


@given(
    st.lists(
        st.sampled_from(["I am so sad", "I am so glad", "where is it now", "ok", "", "THIS IS A JOKE"]), max_size=6
    )
)
def test_a_prediction_does_not_depend_on_its_batch(tagger, texts):
    for text, together in zip(texts, tagger.predict(texts), strict=True):
        assert together.ranking == pytest.approx(tagger.predict([text])[0].ranking, abs=1e-4)


def test_curly_quotes_and_invisible_marks_change_nothing(acts, tagger):
    for model in (acts, tagger):
        assert model.predict(["I’m “not”\u200b happy"]) == model.predict(['I\'m "not" happy'])


@pytest.mark.parametrize("unit", ["a", "word ", "ﷺ", "😡🙂", "?!"])
def test_a_huge_text_is_cut_to_its_ends(unit):
    text = normalise(f"start {unit * 1_000_000} end")
    assert len(text) <= MAX_CHARACTERS
    assert (text[:5], text[-3:]) == ("start", "end")


def test_below_the_threshold_the_tagger_says_neutral():
    (prediction,) = EmotionTagger.load(min_confidence=1).predict(["my dog died"])
    assert (prediction.name, next(iter(prediction.ranking))) == ("neutral", "sadness")


@pytest.mark.parametrize("value", [-0.1, 2, "high", float("nan")])
def test_a_wrong_threshold_is_refused(value):
    with pytest.raises(InputError, match="from 0 to 1"):
        EmotionTagger.load(min_confidence=value)


def test_a_bare_string_is_refused_and_an_empty_list_is_not(acts, tagger, generator):
    for method in (acts.predict, tagger.predict, generator.generate):
        assert method([]) == []
        with pytest.raises(TypeError, match="list of texts"):
            method("hello")


def test_inference_imports_neither_torch_nor_rasa():
    script = (
        "import sys, emotion_models as m; m.Responder.load().reply(['hi']); print({'torch', 'rasa'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
