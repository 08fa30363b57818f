"""EmpatheticDialogues, for testing and for the judge. No shipped model learns from it."""

import tarfile
from collections.abc import Iterator
from pathlib import Path

from emotion_models.labelled_files import read_text
from emotion_training.corpora.example import Example, Split, csv_records, locate, unreadable_as_error

HOME = "dialogue/empatheticdialogues"
_THEIRS = {
    "anger": "angry annoyed furious",
    "disgust": "disgusted",
    "fear": "afraid terrified anxious apprehensive",
    "joy": "joyful excited content",
    "sadness": "sad devastated lonely disappointed",
    "surprise": "surprised",
    "thankfulness": "grateful",
    "guilt": "guilty ashamed",
}
FROM_EMPATHETIC = {theirs: ours for ours, names in _THEIRS.items() for theirs in names.split()}


def empathetic_dialogues(data: Path, split: Split) -> Iterator[Example]:
    """Each dialogue's opener and first reply, with the emotion that its speaker was given, if that is one of ours."""
    path = locate(data, f"{HOME}/empatheticdialogues.tar.gz", f"{HOME}/by_emotion")
    name = "valid" if split == "dev" else split
    dialogues: dict[tuple[str, str], list[str]] = {}
    for dialogue, emotion, text in _regrouped(path, name) if path.is_dir() else _official(path, name):
        dialogues.setdefault((dialogue, emotion), []).append(" ".join(text.split()))
    for (_, emotion), turns in dialogues.items():
        labels = {"emotion": FROM_EMPATHETIC[emotion]} if emotion in FROM_EMPATHETIC else {}
        yield Example(turns[0], labels, reply="".join(turns[1:2]))


def _official(path: Path, split: str) -> Iterator[tuple[str, str, str]]:
    with unreadable_as_error(path), tarfile.open(path) as archive:
        file = archive.extractfile(f"empatheticdialogues/{split}.csv")
        for line in list(file or ())[1:]:
            dialogue, _, emotion, _, _, text, *_ = line.decode().split(",")
            yield dialogue, emotion, text.replace("_comma_", ",")


def _regrouped(folder: Path, split: str) -> Iterator[tuple[str, str, str]]:
    """Welivita and Pu's copy, a file for each emotion, with a table of the splits beside it."""
    lines = read_text(locate(folder.parent, "splits_derived.tsv")).splitlines()
    wanted = {dialogue for dialogue, name in (line.split("\t") for line in lines) if name == split}
    for path in sorted(folder.iterdir()):
        for record in csv_records(path):
            if record["Type"] == "utterance" and record["Dialog_ID"] in wanted:
                yield record["Dialog_ID"], path.name.partition(".")[0], record["Text"]
