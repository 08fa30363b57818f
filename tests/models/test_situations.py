import numpy as np
import pytest

from emotion_models.echo import CUT_COST, LEAP_COST, NEW_WORD_COST, Echoes
from emotion_models.situations import Situations

MOODS = {"win": "good", "grief": "bad", "hassle": "bad", "odd": "open", "plain": "open", "opening": "social"}
SITUATIONS = Situations(MOODS | {"opinion": "opinion", "crisis": "crisis"})


def plan(feeling="neutral", act="statement", **chances):
    return SITUATIONS.plan(np.array([chances.get(name, 0) for name in SITUATIONS.names]), {feeling: 1}, act)


@pytest.mark.parametrize(
    ("arguments", "situation", "joy_becomes"),
    [
        ({"feeling": "joy", "win": 0.9, "grief": 0.1}, "win", "joy"),
        ({"feeling": "sadness", "win": 0.4, "grief": 0.35, "hassle": 0.25}, "grief", "neutral"),
        ({"feeling": "neutral", "win": 0.9, "grief": 0.1}, "plain", "neutral"),
        ({"feeling": "joy", "win": 0.05, "grief": 0.95}, "plain", "neutral"),
        ({"feeling": "joy", "grief": 1}, "grief", "neutral"),
        ({"act": "opening", "opening": 0.9, "plain": 0.1}, "opening", "joy"),
        ({"act": "statement", "opening": 0.9, "hassle": 0.1}, "hassle", "neutral"),
        ({"act": "statement", "opening": 1}, "plain", "neutral"),
    ],
)
def test_both_models_have_a_say_and_doubt_takes_no_side(arguments, situation, joy_becomes):
    chosen = plan(**arguments)
    assert (SITUATIONS.names[chosen.situation], chosen.settle("joy")) == (situation, joy_becomes)


def test_a_crisis_is_declined_before_it_is_the_likeliest_and_a_possible_opinion_is_not_cheered():
    assert plan(crisis=0.3, win=0.7).declined == "possible_risk"
    assert plan("joy", opinion=0.96, win=0.04).declined == "opinion"
    wary = plan("joy", opinion=0.3, win=0.7)
    assert (wary.declined, wary.is_wary, wary.settle("joy")) == (None, True, "neutral")


def test_the_bare_model_turns_a_message_aside_only_when_it_is_sure():
    chances = np.array([[0.1, 0.2, 0, 0, 0, 0, 0.7, 0], [0.05, 0, 0, 0, 0, 0, 0.95, 0]])
    assert [SITUATIONS.names[at] for at in SITUATIONS.likeliest(chances)] == ["grief", "opinion"]


def test_a_model_with_no_situations_changes_nothing():
    chosen = Situations({}).plan(np.ones(1), {"anger": 1}, "statement")
    assert (chosen.declined, chosen.settle("guilt")) == (None, "guilt")


@pytest.mark.parametrize(
    ("reply", "cost"),
    [
        ("I'm sorry you lost your car keys. How annoying.", 0),
        ("I'm sorry you lost your car keys in the park.", 0),
        ("That is a tough one.", 0),
        ("I'm sorry you lost your car.", CUT_COST),
        ("I'm sorry you lost the park.", LEAP_COST),
        ("I'm sorry you lost your car keys forever.", NEW_WORD_COST),
    ],
)
def test_straying_from_the_users_words_has_a_cost(reply, cost):
    assert Echoes(["I'm sorry "]).cost(reply, "I just lost my new car keys in the park!") == pytest.approx(cost)


def test_what_was_only_feared_or_seen_is_not_said_back_as_a_fact():
    assert Echoes(["Oh, "]).cost("Oh, you had lost it.", "I thought I had lost it") == LEAP_COST
