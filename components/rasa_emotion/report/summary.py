"""Counts what the report shows, one conversation at a time, keeping only the worst transcripts in memory."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timezone
from typing import Any

from emotion_models import ActClassifier, EmotionTagger
from rasa_emotion.parse_keys import ACT, EMOTION, RISK, is_payload, label_in

UPSET = ("anger", "sadness")
DISTRESS = {"anger": 1.0, "disgust": 0.7, "sadness": 0.6, "fear": 0.5}
CRISIS_DISTRESS = 10.0
N_WORST = 10


@dataclass
class Line:
    """A message of either side. A button press, like a bot's message, has no tags."""

    is_user: bool
    text: str
    day: date
    name: str | None  # the intent, or the response
    tags: dict[str, str] = field(default_factory=dict)


@dataclass
class Cause:
    """How often a calm user wrote again after an intent or response, and how often they were then upset."""

    followed: int = 0
    upset: Counter[str] = field(default_factory=Counter)


class Summary:
    def __init__(self) -> None:
        self._tagger, self._acts = EmotionTagger.load(threads=0), ActClassifier.load(threads=0)
        self.n_conversations = self.n_tagged_now = self.n_crises = 0
        self.by_day: dict[str, dict[date, Counter[str]]] = {EMOTION: defaultdict(Counter), ACT: defaultdict(Counter)}
        self.intents: dict[str, Cause] = defaultdict(Cause)
        self.responses: dict[str, Cause] = defaultdict(Cause)
        self.worst: list[tuple[float, str, list[Line]]] = []

    def add(self, sender: str, events: Sequence[Mapping[str, Any]]) -> None:
        sessions: list[list[Line]] = [[]]
        for event in events:
            if event["event"] in ("session_started", "restart"):
                sessions.append([])
            elif event["event"] in ("user", "bot"):
                sessions[-1].append(_line(event))
        lines = [line for session in sessions for line in session]
        typed = [line for line in lines if line.is_user and line.text.strip() and not is_payload(line.text)]
        if not typed:
            return
        self._tag([line for line in typed if len(line.tags) < 3])
        self.n_conversations += 1
        for line in typed:
            self.n_crises += line.tags[RISK] == "crisis"
            for key, days in self.by_day.items():
                days[line.day][line.tags[key]] += 1
        for session in sessions:
            self._count_causes(session)
        # Leaving upset is worse than being upset on the way, so the last message counts twice.
        if distress := sum(map(_distress, [*typed, typed[-1]])):
            self.worst = sorted([*self.worst, (distress, sender, lines)], key=lambda entry: -entry[0])[:N_WORST]

    def _tag(self, lines: Sequence[Line]) -> None:
        texts = [line.text for line in lines]
        for line, act, reading in zip(lines, self._acts.predict(texts), self._tagger.read(texts), strict=True):
            assert reading.risk
            line.tags = {ACT: act.name, EMOTION: reading.emotion.name, RISK: reading.risk.name} | line.tags
        self.n_tagged_now += len(lines)

    def _count_causes(self, session: Sequence[Line]) -> None:
        causes: list[Cause] = []
        was_upset = False
        for line in session:
            if not line.is_user:
                if line.name and all(self.responses[line.name] is not cause for cause in causes):
                    causes.append(self.responses[line.name])
                continue
            emotion = line.tags.get(EMOTION)
            for cause in causes if not was_upset else []:
                cause.followed += 1
                cause.upset.update([emotion] if emotion and emotion in UPSET else [])
            causes, was_upset = [self.intents[line.name]] if line.name else [], emotion in UPSET


def _line(event: Mapping[str, Any]) -> Line:
    day, text = datetime.fromtimestamp(event["timestamp"], timezone.utc).date(), event.get("text") or ""
    if event["event"] == "bot":
        return Line(False, text, day, (event.get("metadata") or {}).get("utter_action") or text[:80] or None)
    parse_data = event.get("parse_data") or {}
    tags = {key: label for key in (ACT, EMOTION, RISK) if text.strip() and (label := label_in(parse_data, key))}
    return Line(True, text, day, label_in(parse_data, "intent"), tags)


def _distress(line: Line) -> float:
    return CRISIS_DISTRESS if line.tags[RISK] == "crisis" else DISTRESS.get(line.tags[EMOTION], 0)
