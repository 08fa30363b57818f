"""Chooses among the generator's candidates."""

import re
from collections.abc import Sequence

from emotion_models.emotion_tagger import Reading
from emotion_models.reply_filter import objection
from emotion_models.reply_generator import Candidate, ReplyGenerator
from emotion_models.text import comparison_key

N_FINALISTS = 4
# Scores are mean log probabilities of a token, to which these are added.
OPENING_PENALTY = 0.25
VAGUENESS_PENALTY = 0.4
PRESUMPTION_PENALTY = 0.6
SPECIFIC_BONUS = 0.15
EMOTION_WEIGHT = 0.3
MIN_SCORE = -1.2
# Saying back this many of the user's words in a row is parroting.
PARROTED_WORDS = 7
_TURN_CHARACTERS = 1000
# These assume a story that the user may not have told, and were mostly rated wrong on dev messages.
_PRESUMPTION = re.compile(
    r"worked out|time flies|miss out|many memories|lot to take in|quite something|be there for|your turn|not asking|"
    r"glad you had \w+ .*there|didn't expect that about [^!]*\.|takes honesty|on your mind|"
    r"How do you feel about (your|the) "
)
_TOPIC = re.compile(r"\b(about|deal with) (?:your|the|that) [^.!?,]+")


def shortlist(
    candidates: Sequence[Candidate], turns: Sequence[str], preface: bool, generator: ReplyGenerator
) -> list[Candidate]:
    """The best few that may be said, with their scores."""
    # With "that" for its topic, a reply serves when the topic is a word that may not be said back.
    vaguer = [Candidate(_TOPIC.sub(r"\1 that", one.text), one.score - VAGUENESS_PENALTY) for one in candidates]
    candidates = [*candidates, *vaguer]
    # A reply's first sentence stands alone, and serves when what follows it is refused.
    openings = [Candidate(_sentences(one.text)[0], one.score - OPENING_PENALTY * (not preface)) for one in candidates]
    said = [f" {comparison_key(turn[:_TURN_CHARACTERS])} " for turn in turns]
    heard, lexicon = " ".join(said[::-2][:2]), generator.lexicon
    scores: dict[str, float] = {}
    for one in openings if preface else [*candidates, *openings]:
        scores[one.text] = max(one.score, scores.get(one.text, one.score))
    ranked = [
        Candidate(
            text,
            score
            + SPECIFIC_BONUS * lexicon.echoes(text, heard)
            - PRESUMPTION_PENALTY * bool(_PRESUMPTION.search(text)),
        )
        for text, score in scores.items()
    ]
    finalists: list[Candidate] = []
    for one in sorted(ranked, key=lambda one: -one.score):
        if one.score < MIN_SCORE or len(finalists) == N_FINALISTS:
            break
        is_unfit = objection(one.text) or (preface and one.text.endswith("?")) or _repeats(one.text, said)
        if not is_unfit and lexicon.allows(one.text, heard, generator.vocabulary.numbers):
            finalists.append(one)
    return finalists


def best(finalists: Sequence[Candidate], readings: Sequence[Reading], emotion: str) -> str | None:
    """The one that best combines its score with the emotion, and carries no risk."""
    scores = {
        one.text: one.score + EMOTION_WEIGHT * reading.emotion.ranking.get(emotion, 0)
        for one, reading in zip(finalists, readings, strict=True)
        if reading.risk and reading.risk.name == "none"
    }
    return max(scores, key=scores.__getitem__, default=None)


def _repeats(reply: str, said: Sequence[str]) -> bool:
    words = comparison_key(reply).split()
    runs = (" ".join(words[at : at + PARROTED_WORDS]) for at in range(len(words) - PARROTED_WORDS + 1))
    sentences = [f" {comparison_key(sentence)} " for sentence in _sentences(reply)]
    return any(f" {run} " in said[-1] for run in runs) or any(one in turn for one in sentences for turn in said)


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?]) ", text)
