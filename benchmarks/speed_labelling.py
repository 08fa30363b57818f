"""The label step over the OpenSubtitles lines and over a tenth of them, against a transformers pipeline on MiniLM.

The step is timed whole, from start-up to its last line. The pipeline is timed on a sample that is already in memory.
Both use every core. Needs Linux, and `transformers`, which is not one of the project's dependencies.
"""

import json
import lzma
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from common import parser_with_data, print_header, print_row

from emotion_models.labelled_files import stream_lines
from emotion_training.corpora.example import locate
from emotion_training.corpora.pairs import clean_pairs
from emotion_training.corpora.subtitles import HOME
from emotion_training.recipes import read_generator_recipe

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
BATCH_SIZE = 64
ROUNDS = 3
EVERY_LINE = {"kind": "generator", "min_words": 1, "drop_duplicates": False, "as_assistant": False}


def write_recipe(folder: Path, corpus: Path, share: float, tagger: str) -> Path:
    """A recipe for `share` of the films, evenly spread."""
    folder.mkdir()
    if share < 1:
        with lzma.open(folder / "films.jsonl.xz", "wt", encoding="utf-8", preset=0) as file:
            films = (line for number, line in stream_lines(corpus) if int(number * share) > int((number - 1) * share))
            file.writelines(f"{line.strip()}\n" for line in films)
        corpus = folder / "films.jsonl.xz"
    recipe = EVERY_LINE | {"tagger": tagger, "sources": [{"file": str(corpus), "format": "opus"}]}
    (folder / "recipe.yml").write_text(json.dumps(recipe | {"optimiser": {"epochs": 1, "learning_rate": 1}}))
    return folder / "recipe.yml"


def label(recipe: Path) -> tuple[int, float, int]:
    """Lines, seconds and peak MB. The recipe's own folder holds the runs, so no labels are found ready."""
    options = ["--runs", recipe.parent, "--split", "all", "--device", "cpu"]
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "emotion_training.label", recipe, *options], stdout=subprocess.PIPE, text=True
    ) as step:
        counts = step.stdout.readlines()[:-1]
        _, status, usage = os.wait4(step.pid, 0)
    if status:
        sys.exit("The label step failed.")
    return sum(int(line.split()[1]) for line in counts), time.perf_counter() - start, usage.ru_maxrss // 1024


def pipeline_rates(texts: Sequence[str]) -> dict[str, float]:
    """Lines a second. The head is untrained, which does not change the speed."""
    # Imported only now, because a child's peak memory starts from its parent's.
    import torch
    from transformers import pipeline

    torch.set_num_threads(len(os.sched_getaffinity(0)))
    classify = pipeline("text-classification", MINILM, device="cpu", batch_size=BATCH_SIZE, truncation=True)

    def rate(lines: Sequence[str]) -> float:
        start = time.perf_counter()
        classify(lines)
        return len(lines) / (time.perf_counter() - start)

    parts = [texts[at::ROUNDS] for at in range(ROUNDS)]
    return {
        "unsorted": statistics.median(map(rate, parts)),
        "sorted by length": statistics.median(rate(sorted(part, key=len)) for part in parts),
    }


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--tagger", default="shipped", help="shipped, or the name of a run")
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where that run is (default: runs)")
    parser.add_argument("--share", type=float, default=1, help="label this share of the films, and a tenth of that")
    parser.add_argument("--sample", type=int, default=6000, help="lines for the pipeline")
    options = parser.parse_args()
    corpus = locate(options.data, f"{HOME}/v1_en/opensubtitles_v1_en.jsonl").resolve()
    tagger = "shipped" if options.tagger == "shipped" else str((options.runs / options.tagger).resolve())
    with tempfile.TemporaryDirectory() as folder:
        shares = (options.share / 10, options.share)
        recipes = [write_recipe(Path(folder, str(share)), corpus, share, tagger) for share in shares]
        results = [label(recipe) for recipe in recipes]
        lines = [pair.reply for _, pair in clean_pairs(read_generator_recipe(recipes[0]), options.data, None)]
    sample = random.Random(0).sample(lines, min(len(lines), options.sample))
    rates = pipeline_rates(sample)
    print_header("Labelling", "Lines", "Seconds", "Peak MB", "Lines a second", *(f"Times {name}" for name in rates))
    for share, (count, seconds, peak) in zip(shares, results, strict=True):
        ratios = (f"{count / seconds / rate:.1f}" for rate in rates.values())
        name = f"{options.tagger}, {share:.1%} of the films"
        print_row([name, count, f"{seconds:.1f}", peak, round(count / seconds), *ratios])
    for name, rate in rates.items():
        title = f"MiniLM pipeline, batches of {BATCH_SIZE}, {name} (a sample)"
        print_row([title, len(sample), "", "", round(rate), "", ""])


if __name__ == "__main__":
    main()
