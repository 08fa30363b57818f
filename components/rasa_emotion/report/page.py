"""Draws a summary as one HTML page that needs no network and no script."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import cycle

from jinja2 import Environment, PackageLoader, StrictUndefined

from rasa_emotion.parse_keys import ACT, EMOTION
from rasa_emotion.report.summary import Cause, Summary

MAX_COLUMNS = 45
N_CAUSES = 12
COLOURS = {
    "anger": "#d6403a", "disgust": "#7d9a2c", "fear": "#8f5fd0", "sadness": "#3f7fd6", "guilt": "#2fa3b5",
    "surprise": "#ee8a2f", "joy": "#ebc23a", "love": "#e673a8", "thankfulness": "#36a878", "neutral": "#d3d6e0",
    "question": "#3f7fd6", "opening": "#ebc23a", "closing": "#8f5fd0", "thanking": "#36a878", "appreciation": "#e673a8",
    "statement": "#d3d6e0",
}  # fmt: skip
SPARE_COLOURS = ("#8a5a3c", "#2b3a67", "#a31b6b", "#15605a")


@dataclass(frozen=True)
class Chart:
    period: str
    columns: dict[date, Counter[str]]
    totals: Counter[str]
    colours: dict[str, str]


def render(summary: Summary) -> str:
    environment = Environment(loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined)
    return environment.get_template("page.html").render(
        summary=summary,
        emotions=_chart(summary.by_day[EMOTION]),
        acts=_chart(summary.by_day[ACT]),
        intents=_worst_causes(summary.intents),
        responses=_worst_causes(summary.responses),
    )


def _chart(days: Mapping[date, Counter[str]]) -> Chart:
    first, span = min(days), (max(days) - min(days)).days + 1
    length = 1 if span <= MAX_COLUMNS else 7 * -(-span // (7 * MAX_COLUMNS))
    columns: dict[date, Counter[str]] = {first + timedelta(start): Counter() for start in range(0, span, length)}
    for day, counts in days.items():
        columns[first + timedelta((day - first).days // length * length)].update(counts)
    totals: Counter[str] = sum(columns.values(), Counter())
    own_labels = dict(zip(sorted(totals.keys() - COLOURS.keys()), cycle(SPARE_COLOURS), strict=False))
    colours = {label: colour for label, colour in (own_labels | COLOURS).items() if label in totals}
    return Chart("day" if length == 1 else f"{length} days", columns, totals, colours)


def _worst_causes(causes: Mapping[str, Cause]) -> list[tuple[str, Cause]]:
    upsetting = [(name, cause) for name, cause in causes.items() if cause.upset]
    return sorted(upsetting, key=lambda item: (-item[1].upset.total(), item[1].followed))[:N_CAUSES]
