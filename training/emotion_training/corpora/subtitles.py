"""OpenSubtitles in its usual forms. Each reader streams dialogues: a film, or else a stretch of lines."""

import gzip
import json
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from emotion_models.errors import InputError
from emotion_models.labelled_files import format_of, stream_lines
from emotion_training.corpora.example import Dialogue, locate, unreadable_as_error

HOME = "dialogue/opensubtitles"
# A file with no film boundaries is split in stretches of this many lines, about a film's worth.
STRETCH_LINES = 1000
_XML_NAME = re.compile(r"[^.].*\.xml(\.gz)?", re.IGNORECASE)  # Not the hidden `._NAME` files that macOS leaves.
_TIDYING = (
    (re.compile(r"\[.*?\]|\(.*?\)|<[^>]*>|^[-\s]+"), ""),  # Sounds, markup and the dash of a new speaker.
    (re.compile(r"(?<=') ?[iI]l\b"), "ll"),  # How the scanner often read "'ll".
    (re.compile(r" ?' (?=(?:s|t|m|d|re|ve|ll)\b)| '(?=(?:s|t|m|d|re|ve|ll)\b)", re.IGNORECASE), "'"),
    (re.compile(r" +(?=[.,!?:;])"), ""),
)

Wanted = Callable[[str], bool]


def opensubtitles(data: Path, wanted: Wanted) -> Iterator[Dialogue]:
    names = ("en.zip", "en.tar.gz", "v1_en/opensubtitles_v1_en.jsonl")
    return opus(locate(data, *(f"{HOME}/{name}" for name in names)), wanted)


def opensubtitles_li(data: Path, wanted: Wanted) -> Iterator[Dialogue]:
    vocabulary = locate(data, f"{HOME}/jiwei_li/movie_25000")
    return token_ids(
        locate(data, *(f"{HOME}/jiwei_li/t_given_s_{name}.txt" for name in ("dialogue_length2_6", "train"))),
        vocabulary,
        wanted,
    )


def opus(path: Path, wanted: Wanted) -> Iterator[Dialogue]:
    """OPUS XML: a file, a folder, a .zip or a .tar.gz; or JSON Lines of `{"file": name, "s": [[start, end, text]]}`.

    Of a film's several subtitle files, only the first is read.
    """
    films: set[str] = set()

    def is_new(name: str) -> bool:
        film = _film(name)
        return wanted(film) and film not in films and not films.add(film)  # type: ignore[func-returns-value]

    if format_of(path) == ".jsonl":
        for number, line in stream_lines(path):
            if line.strip():
                with unreadable_as_error(f"{path}, line {number}"):
                    record = json.loads(line)
                    if is_new(record["file"]):
                        yield Dialogue([_tidy(text) for _, _, text in record["s"]])
        return
    with unreadable_as_error(path):
        for name, read in _members(path):
            if _XML_NAME.fullmatch(PurePosixPath(name).name) and is_new(name):
                with unreadable_as_error(path if name == path.name else f"{path}, member {name}"):
                    root = ElementTree.fromstring(gzip.decompress(read()) if name.lower().endswith(".gz") else read())
                yield Dialogue([_tidy(" ".join(sentence.itertext())) for sentence in root.iter("s")])


def plain_lines(path: Path, wanted: Wanted) -> Iterator[Dialogue]:
    """A turn on each line. A blank line ends a dialogue."""
    for stretch in _stretches(path, wanted):
        yield Dialogue([_tidy(line) for _, line in stretch])


def token_ids(path: Path, vocabulary: Path, wanted: Wanted) -> Iterator[Dialogue]:
    """Jiwei Li's `source ids|target ids`, which count the vocabulary's lines from 1."""
    words = {str(number): line.strip() for number, line in stream_lines(vocabulary)}
    for stretch in _stretches(path, wanted):
        for number, line in stretch:
            turns = [turn.split() for turn in line.split("|")]
            if line.strip() and (len(turns) != 2 or not all(turn and words.keys() >= set(turn) for turn in turns)):
                raise InputError(f"{path}, line {number}: expected `ids|ids`, each from 1 to {len(words)}.")
            yield Dialogue([_tidy(" ".join(words[index] for index in turn)) for turn in turns])


def _stretches(path: Path, wanted: Wanted) -> Iterator[list[tuple[int, str]]]:
    lines = stream_lines(path)
    for index in count():
        if not (stretch := list(islice(lines, STRETCH_LINES))):
            return
        if wanted(f"stretch {index}"):
            yield stretch


def _members(path: Path) -> Iterator[tuple[str, Callable[[], bytes]]]:
    if path.is_dir():
        yield from ((file.relative_to(path).as_posix(), file.read_bytes) for file in sorted(path.rglob("*")))
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                yield name, lambda name=name: archive.read(name)  # type: ignore[misc]
    elif path.name.lower().endswith((".tar.gz", ".tgz")):
        with tarfile.open(path, "r:gz") as tar:
            for member in tar:
                if file := member.isfile() and tar.extractfile(member):
                    yield member.name, file.read
    elif _XML_NAME.fullmatch(path.name):
        yield path.name, path.read_bytes
    else:
        raise InputError(f"{path}: expected a folder, or a file ending in .xml, .xml.gz, .zip, .tar.gz or .jsonl.")


def _film(name: str) -> str:
    """The 2009 release starts a file's name with its film's number; later ones give each film a folder.

    A file that is named in any other way is a film of its own.
    """
    numbered = re.search(r"(?:^|/)(?:(\d+)_\d+_\d+_[^/]*|(\d+)/\d+\.xml(?:\.gz)?)$", name)
    return numbered[1] or numbered[2] if numbered else name


def _tidy(text: str) -> str:
    text = re.sub(r"\s+", " ", text).strip()
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    return text.strip()
