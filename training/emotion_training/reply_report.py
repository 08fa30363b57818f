"""Writes an evaluation of generators as JSON and as one HTML page that needs no network and no script."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from emotion_training.reply_evaluation import Evaluation, Result

# The averages of the paper's Table 2. Its Enc-att was run as its authors coded it.
PAPER_AVERAGES = {
    "enc-bef": 0.7624,
    "enc-aft": 0.7552,
    "dec-rep": 0.7784,
    "dec-start": 0.7621,
    "dec-trans": 0.7477,
    "dec-proj": 0.7400,
    "enc-att-code": 0.7820,
}


def write_report(evaluation: Evaluation, results: Mapping[str, Result], out: Path) -> None:
    about = {
        "messages": len(evaluation.messages),
        "decoding": evaluation.decoding,
        "guidance": evaluation.guidance,
        "judge_accuracy": evaluation.judge_accuracy,
    }
    out.mkdir(parents=True, exist_ok=True)
    systems = {name: asdict(result) for name, result in results.items()}
    (out / "generator-scores.json").write_text(json.dumps(about | {"systems": systems}) + "\n", "utf-8")
    rows = [_summary(name, result) for name, result in results.items()]
    environment = Environment(loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined)
    environment.filters["percent"] = _percent
    page = environment.get_template("reply_report.html").render(about, results=results, rows=rows, paper=PAPER_AVERAGES)
    (out / "generator-report.html").write_text(page, "utf-8", errors="replace")  # JSON can hold half an emoji.
    for cells in (rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)):
        print("|", " | ".join(cells), "|")
    if evaluation.judge_accuracy is not None:
        print(f"\nThe judge's own accuracy is {_percent(evaluation.judge_accuracy)}.")
    print(f"The report is {out / 'generator-report.html'}")


def _summary(name: str, result: Result) -> dict[str, str]:
    judge = result.by_judge
    return {
        "System": name,
        "Tagger": _percent(result.by_tagger.average),
        "Its worst": _percent(min(result.by_tagger.accuracy.values())),
        "Judge": _percent(judge.average) if judge else "",
        "Judge's worst": _percent(min(judge.accuracy.values())) if judge else "",
        "Perplexity": f"{result.perplexity:.1f}" if result.perplexity else "",
        "Distinct-1": f"{result.variety.distinct_1:.3f}",
        "Distinct-2": f"{result.variety.distinct_2:.3f}",
        "Unique": _percent(result.variety.unique),
        "Relevance": f"{result.relevance:.3f}",
        "Shuffled": f"{result.shuffled_relevance:.3f}",
        "Emotion parameters": "" if result.emotion_parameters is None else f"{result.emotion_parameters:,}",
    }


def _percent(share: float) -> str:
    return f"{share:.1%}"
