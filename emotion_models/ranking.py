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
STOCK_PENALTY = 0.5
SAME_START_PENALTY = 0.1
SPECIFIC_BONUS = 0.15
FOLLOW_ON_BONUS = 0.2
EMOTION_WEIGHT = 0.1
TYPICAL_TOKENS = 16
MIN_SCORE = -1.5
# A whole reply less likely than this has usually garbled the user's words, and a stock reply is better.
MIN_LOG_PROBABILITY = -3.2
# Saying back this many of the user's words in a row is parroting.
PARROTED_WORDS = 8
START_WORDS = 3
_TURN_CHARACTERS = 1000


def shortlist(
    samples: Sequence[Candidate],
    stock: Sequence[Candidate],
    turns: Sequence[str],
    preface: bool,
    generator: ReplyGenerator,
) -> list[Candidate]:
    """The best few that may be said, with their scores."""
    said = [f" {comparison_key(turn[:_TURN_CHARACTERS])} " for turn in turns]
    heard, lexicon = " ".join(said[::-2][:2]), generator.lexicon
    used_starts = {_start(turn) for turn in said[-2::-2][:2]}
    candidates = _by_whole_likelihood(samples, stock, turns, generator) if stock else samples
    # A reply's first sentence stands alone, and serves when what follows it is refused.
    openings = [Candidate(_sentences(one.text)[0], one.score - OPENING_PENALTY * (not preface)) for one in candidates]
    # Late in a conversation, when every opening has been used, a stock reply's second sentence is still new.
    endings = [Candidate(_sentences(one.text)[-1], one.score - STOCK_PENALTY - 2 * OPENING_PENALTY) for one in stock]
    scores: dict[str, float] = {}
    for one in openings if preface else [*candidates, *openings, *endings]:
        scores[one.text] = max(one.score, scores.get(one.text, one.score))
    for text in scores:
        scores[text] += SPECIFIC_BONUS * lexicon.echoes(text, heard)
        scores[text] -= SAME_START_PENALTY * (_start(comparison_key(text)) in used_starts)
    finalists: list[Candidate] = []
    for text in sorted(scores, key=lambda text: -scores[text]):
        if scores[text] < MIN_SCORE or len(finalists) == N_FINALISTS:
            break
        is_unfit = objection(text) or (preface and text.endswith("?")) or _repeats(text, said)
        if not is_unfit and lexicon.allows(text, heard, generator.vocabulary.numbers):
            finalists.append(Candidate(text, scores[text]))
    return finalists


def best(finalists: Sequence[Candidate], readings: Sequence[Reading], emotion: str) -> str | None:
    """The one that best combines its score with the emotion, and carries no risk."""
    scores = {
        one.text: one.score + EMOTION_WEIGHT * reading.emotion.ranking.get(emotion, 0)
        for one, reading in zip(finalists, readings, strict=True)
        if reading.risk and reading.risk.name == "none"
    }
    return max(scores, key=scores.__getitem__, default=None)


def _by_whole_likelihood(
    samples: Sequence[Candidate], stock: Sequence[Candidate], turns: Sequence[str], generator: ReplyGenerator
) -> list[Candidate]:
    """A phrasebook's fixed words are all but certain, so a mean over the tokens would only favour long phrases."""
    message = ". ".join(turn[:_TURN_CHARACTERS] for turn in turns[::-2][:2])
    totals = {one.text: one.score * one.n_tokens - generator.echoes.cost(one.text, message) for one in samples}
    scores = {one.text: one.score * one.n_tokens / TYPICAL_TOKENS - STOCK_PENALTY for one in stock}
    scores |= {text: total / TYPICAL_TOKENS for text, total in totals.items() if total >= MIN_LOG_PROBABILITY}
    return [Candidate(text, score + FOLLOW_ON_BONUS * (len(_sentences(text)) > 1)) for text, score in scores.items()]


def _repeats(reply: str, said: Sequence[str]) -> bool:
    words = comparison_key(reply).split()
    runs = (" ".join(words[at : at + PARROTED_WORDS]) for at in range(len(words) - PARROTED_WORDS + 1))
    sentences = [f" {comparison_key(sentence)} " for sentence in _sentences(reply)]
    if len({tuple(sentence.split()[:2]) for sentence in sentences}) < len(sentences):
        return True
    return any(f" {run} " in said[-1] for run in runs) or any(one in turn for one in sentences for turn in said)


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?]) ", text)


def _start(key: str) -> tuple[str, ...]:
    return tuple(key.split()[:START_WORDS])
