"""Download public corpora from their official sources into the data folder. With no name, list them."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from emotion_models.errors import InputError
from emotion_models.labels import require_one_of
from emotion_training.corpora.downloads import DOWNLOADS
from emotion_training.download import download
from emotion_training.recipes import read_recipe
from emotion_training.workspace import add_data_option, run_step


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m emotion_training.fetch", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME_OR_RECIPE", help="a recipe stands for the corpora it names")
    add_data_option(parser)
    parser.add_argument("--mirror", metavar="URL", help="fetch URL/<path under the data folder> instead")
    options = parser.parse_args(arguments)
    if options.mirror is not None and not options.mirror.startswith(("http://", "https://")):
        raise InputError(f"--mirror takes an address that starts with http:// or https://, not {options.mirror!r}.")
    if not options.names:
        for name, corpus in DOWNLOADS.items():
            print(f"{name:22}{corpus.summary}")
        return
    # Every name is checked before the first download starts.
    names = dict.fromkeys(name for given in options.names for name in _corpora_of(given))
    if not names:
        print("There is nothing to fetch: no public corpus is named.")
    for name in names:
        _fetch(name, options.data, options.mirror)


def _corpora_of(given: str) -> list[str]:
    if given in DOWNLOADS or not (given.endswith((".yml", ".yaml")) or Path(given).is_file()):
        return [require_one_of(given, DOWNLOADS, "corpus")]
    recipe = read_recipe(Path(given))
    sources = (*recipe.sources, *recipe.held_out)
    return [require_one_of(source.corpus, DOWNLOADS, f"corpus in {given}:") for source in sources if source.corpus]


def _fetch(name: str, data: Path, mirror: str | None) -> None:
    corpus = DOWNLOADS[name]
    missing = [file for file in corpus.files if not file.is_in(data)]
    print(f"{name}: {corpus.summary if missing else f'already in {data}'}", flush=True)
    for file in missing:
        download(file, f"{mirror.rstrip('/')}/{file.path}" if mirror else file.url, data)
        print(f"  {data / (file.unpacking.folder if file.unpacking else file.path)}", flush=True)


if __name__ == "__main__":
    run_step(main)
