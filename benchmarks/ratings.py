"""Blind ratings: shuffles several systems' replies into one sheet, and counts the rated sheet by system.

A rater adds the columns `sensible` (makes sense here, and is kind) and `specific` (would not suit most messages of
the same feeling), each 0 or 1. The sheet does not name the systems; scoring repeats the shuffle to find them.
"""

import argparse
import csv
import random
import sys
from pathlib import Path

from common import print_header, print_row, share

from emotion_models.labelled_files import read_rows


def shuffled(messages: Path, systems: list[Path]) -> list[tuple[str, str, str]]:
    """Each answered message with its reply and system. An empty line is a reply that was declined."""
    texts = messages.read_text("utf-8").splitlines()
    rows = [
        (text, reply, system.stem)
        for system in systems
        for text, reply in zip(texts, system.read_text("utf-8").splitlines(), strict=True)
        if reply
    ]
    random.Random(0).shuffle(rows)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("messages", type=Path, help="one a line")
    parser.add_argument("systems", type=Path, nargs="+", help="a file of replies for each, one a line")
    parser.add_argument("--rated", type=Path, help="the rated sheet, to score; without it, the sheet is printed")
    options = parser.parse_args()
    rows = shuffled(options.messages, options.systems)
    if not options.rated:
        sheet = [(number, text, reply) for number, (text, reply, _) in enumerate(rows)]
        csv.writer(sys.stdout, delimiter="\t", lineterminator="\n").writerows([("id", "text", "reply"), *sheet])
        return
    marks = {int(row.cells["id"]): row.cells for row in read_rows(options.rated)}
    print_header("System", "Replies", "Sensible and kind", "Specific", "Both")
    for system in options.systems:
        own = [marks[number] for number, (_, _, name) in enumerate(rows) if name == system.stem]
        sensible, specific = ([cells[column] == "1" for cells in own] for column in ("sensible", "specific"))
        both = [all(pair) for pair in zip(sensible, specific, strict=True)]
        print_row([system.stem, len(own), share(sensible), share(specific), share(both)])


if __name__ == "__main__":
    main()
