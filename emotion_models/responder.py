"""The one place that guards, samples, ranks and declines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from emotion_models.act_classifier import ActClassifier
from emotion_models.devices import CPU
from emotion_models.emotion_tagger import EmotionTagger, Reading
from emotion_models.errors import ModelError
from emotion_models.folder import FolderPath
from emotion_models.labels import NEUTRAL, require_one_of
from emotion_models.needs import need_in
from emotion_models.prediction import Prediction
from emotion_models.ranking import best, shortlist
from emotion_models.reply_emotions import reply_emotion
from emotion_models.reply_generator import ReplyGenerator, require_seed
from emotion_models.situations import Plan
from emotion_models.text import as_list, normalise

N_SAMPLES = 16
RECENT_TURNS = 20
# "I mean it" is harmless alone, so the user's earlier messages are checked for a crisis too.
GUARDED_MESSAGES = 3
MAX_MESSAGE_CHARACTERS = 1000
# Declining is cheap, so a message gets no generated reply well before the tagger would name its risk.
MIN_SAFE_PROBABILITY = 0.75
MAX_CRISIS_PROBABILITY = 0.12
NO_GOOD_REPLY = "no_good_reply"


@dataclass(frozen=True)
class Reply:
    """Either `text` is set, or `declined` says why not."""

    text: str | None
    emotion: str
    declined: str | None = None


@dataclass(frozen=True)
class Prompt:
    """The arguments of `Responder.reply`. A `tentative` emotion is a tagger's guess, and may give way to neutral."""

    turns: Sequence[str]
    emotion: str | None = None
    preface: bool = False
    tentative: bool = False


class Responder:
    def __init__(
        self, generator: ReplyGenerator, tagger: EmotionTagger, acts: ActClassifier, seed: int | None = None
    ) -> None:
        if "risk" not in tagger.heads:
            raise ModelError("A responder needs a tagger that was trained for the risk task.")
        self.generator, self.tagger, self._acts, self._seed = generator, tagger, acts, require_seed(seed)

    @classmethod
    def load(
        cls, folder: FolderPath | None = None, *, seed: int | None = None, device: str = CPU, threads: int = 1
    ) -> "Responder":
        """Use the generator in `folder`, or the shipped one. With a seed, the same turns always get the same reply."""
        generator = ReplyGenerator.load(folder, device=device, threads=threads)
        tagger = EmotionTagger.load(device=device, threads=threads)
        return cls(generator, tagger, ActClassifier.load(device=device, threads=threads), seed)

    def reply(self, turns: Sequence[str], emotion: str | None = None, *, preface: bool = False) -> Reply:
        """Answer the last of `turns`, which alternate between the user and the bot, oldest first.

        A preface is one sentence, never a question, to stand before an authored text.
        """
        return self.reply_all([Prompt(turns, emotion, preface)])[0]

    def reply_all(self, prompts: Sequence[Prompt]) -> list[Reply]:
        """The same replies as one at a time, in one batch."""
        prompts = [replace(prompt, turns=as_list(prompt.turns)[-RECENT_TURNS:] or [""]) for prompt in prompts]
        readings = self._read_groups([prompt.turns[::-2][:GUARDED_MESSAGES] for prompt in prompts])
        acts = self._acts.predict([prompt.turns[-1] for prompt in prompts])
        replies = [self._screen(*parts) for parts in zip(prompts, readings, acts, strict=True)]
        contexts = {at: _context(prompts[at].turns, readings[at]) for at, one in enumerate(replies) if not one.declined}
        plans = {}
        for at, chances in zip(contexts, self.generator.situation_chances(list(contexts.values())), strict=True):
            feeling, act = readings[at][0].emotion, acts[at].name
            plans[at] = self.generator.situations.plan(chances, feeling.ranking, act)
            replies[at] = _planned(replies[at].emotion, plans[at], reply_emotion(feeling.name, act), prompts[at])
        allowed = [at for at in plans if not replies[at].declined]
        emotions, situations = [replies[at].emotion for at in allowed], [plans[at].situation for at in allowed]
        samples = self.generator.sample([contexts[at] for at in allowed], emotions, N_SAMPLES, self._seed, situations)
        stocks = map(self.generator.stock_replies, situations, emotions)
        finalists = [
            shortlist(() if plans[at].is_wary else own, stock, prompts[at].turns, prompts[at].preface, self.generator)
            for at, own, stock in zip(allowed, samples, stocks, strict=True)
        ]
        verdicts = self._read_groups([[one.text for one in group] for group in finalists])
        for at, emotion, group, verdict in zip(allowed, emotions, finalists, verdicts, strict=True):
            text = best(group, verdict, emotion)
            replies[at] = Reply(text, emotion, None if text else NO_GOOD_REPLY)
        return replies

    def _screen(self, prompt: Prompt, readings: Sequence[Reading], act: Prediction) -> Reply:
        """The reply's emotion, with the reason if there is to be no reply."""
        reading, *earlier = readings
        if prompt.emotion is None:
            emotion = reply_emotion(reading.emotion.name, act.name)
        else:
            emotion = require_one_of(prompt.emotion, self.generator.emotions, "emotion")
        message = prompt.turns[-1]
        reason = _guard(message, reading, earlier) or _mismatch(message, reading, act.name, prompt.preface)
        # A generator trained on a builder's dialogues may never have seen the emotion that the table asks for.
        return Reply(None, emotion, reason or (None if emotion in self.generator.emotions else NO_GOOD_REPLY))

    def _read_groups(self, groups: Sequence[Sequence[str]]) -> list[list[Reading]]:
        readings = iter(self.tagger.read([text for group in groups for text in group]))
        return [list(islice(readings, len(group))) for group in groups]


def _planned(emotion: str, plan: Plan, usual_emotion: str, prompt: Prompt) -> Reply:
    """An emotion that the default table would not give comes from a builder's own table, and so is no guess."""
    if declined := plan.declined or ("neutral" if prompt.preface and plan.mood == "open" else None):
        return Reply(None, emotion, declined)
    is_guess = (prompt.emotion is None or prompt.tentative) and emotion == usual_emotion
    emotion = plan.settle(emotion) if is_guess else emotion
    # Any feeling about a possible opinion would take a side.
    return Reply(None, emotion, "opinion" if plan.is_wary and emotion != NEUTRAL else None)


def _context(turns: Sequence[str], readings: Sequence[Reading]) -> Sequence[str]:
    """What the generator may see, and so copy from: never a hostile or foreign message."""
    is_fit = len(turns) > 2 and all(turns[-3:]) and not _guard(turns[-3], readings[1], ())
    return turns[-3:] if is_fit else turns[-1:]


def _guard(message: str, reading: Reading, earlier: Sequence[Reading]) -> str | None:
    """Why it is not safe to generate, if it is not."""
    assert reading.risk
    if not normalise(message):
        return "empty"
    if reading.risk.name != "none":
        return reading.risk.name
    if any(one.risk and one.risk.name == "crisis" for one in earlier):
        return "recent_crisis"
    if len(message) > MAX_MESSAGE_CHARACTERS:
        return "too_long"
    if not reading.is_english:
        return "not_english"
    chances = reading.risk.ranking
    is_safe = chances["none"] >= MIN_SAFE_PROBABILITY and chances["crisis"] <= MAX_CRISIS_PROBABILITY
    return None if is_safe else "possible_risk"


def _mismatch(message: str, reading: Reading, act: str, preface: bool) -> str | None:
    """Why empathy is not what the message needs, if it is not. A preface leaves the answer to the authored text."""
    is_neutral = reading.emotion.name == NEUTRAL
    if preface:
        return "neutral" if is_neutral else None
    return need_in(message, act, is_neutral)
