"""Label each reply of a generator recipe's dialogue with the emotion that the tagger finds in it."""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from tqdm import tqdm

from emotion_models import EmotionTagger
from emotion_models.errors import InputError
from emotion_models.folder import ModelFolder
from emotion_models.reply_filter import objection
from emotion_models.text import normalise
from emotion_models.text_encoder import TextEncoder
from emotion_training.corpora.example import Example
from emotion_training.corpora.sources import training_pools
from emotion_training.recipes import GeneratorRecipe, read_recipe
from emotion_training.workspace import Workspace, add_recipe_options, run_step

CHUNK = 1000
MAX_REPLY_WORDS = 20


def is_usable(example: Example) -> bool:
    reply = normalise(example.reply)
    return bool(reply) and len(reply.split()) <= MAX_REPLY_WORDS and not objection(reply)


def label_replies(replies: Iterable[str], recipe: GeneratorRecipe, workspace: Workspace) -> dict[str, str | None]:
    """Each reply's emotion, or None if the tagger finds a risk in it. Labels are kept in the run's folder."""
    folder = ModelFolder.read(EmotionTagger.KIND, workspace.model_of(recipe.tagger))
    path = workspace.folder / f"labels-{folder.fingerprint()[:12]}.json"
    labels: dict[str, str | None] = json.loads(path.read_bytes()) if path.exists() else {}
    new = sorted(set(replies) - set(labels))
    tagger = EmotionTagger(folder, encoder=TextEncoder.shared(folder, threads=0))
    for start in tqdm(range(0, len(new), CHUNK), "labelling", disable=not new):
        chunk = new[start : start + CHUNK]
        for reply, reading in zip(chunk, tagger.read(chunk), strict=True):
            labels[reply] = None if reading.risk and reading.risk.name != "none" else reading.emotion.name
        _write_whole(path, json.dumps(labels))
    return labels


def _write_whole(path: Path, content: str) -> None:
    partial = path.with_suffix(".partial")
    partial.write_text(content, "utf-8")
    partial.replace(path)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m emotion_training.label", description=__doc__)
    add_recipe_options(parser)
    options = parser.parse_args(arguments)
    recipe = read_recipe(options.recipe)
    if not isinstance(recipe, GeneratorRecipe):
        raise InputError(f"{options.recipe} is of kind '{recipe.kind}', where 'generator' is needed.")
    replies = [one.reply for _, pool in training_pools(recipe, options.data, "train", is_usable) for one in pool]
    labels = label_replies(replies, recipe, Workspace(options.data, options.runs, options.recipe.stem))
    for emotion, count in Counter(labels[reply] or "(left out)" for reply in replies).most_common():
        print(f"{emotion:14}{count:8}{count / len(replies):8.1%}")


if __name__ == "__main__":
    run_step(main)
