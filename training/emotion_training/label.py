"""Label each reply of a generator recipe's dialogue with the emotion that the tagger finds in it."""

import argparse
import json
import sys
from array import array
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from emotion_models.errors import InputError
from emotion_models.labels import NEUTRAL
from emotion_training.corpora.pairs import clean_pairs
from emotion_training.labelling import Labeller, strength
from emotion_training.recipes import read_generator_recipe
from emotion_training.workspace import Workspace, add_recipe_options, run_step, written_whole


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m emotion_training.label", description=__doc__)
    add_recipe_options(parser)
    parser.add_argument("--split", choices=("train", "dev", "test", "all"), default="train", help="default: train")
    parser.add_argument("--out", type=Path, help="also write the labelled pairs to this JSON Lines file")
    parser.add_argument("--ray", type=int, default=0, metavar="WORKERS", help="label on Ray Data")
    options = parser.parse_args(arguments)
    recipe, workspace = read_generator_recipe(options.recipe), Workspace.of(options)
    split = None if options.split == "all" else options.split
    if options.ray > 0:
        from emotion_training.ray_labelling import RayLabeller

        labeller: Labeller = RayLabeller(recipe.tagger, workspace, options.ray)
    else:
        labeller = Labeller(recipe.tagger, workspace)

    emotions, strengths = [], array("d")
    for _, _, label in labeller.label(clean_pairs(recipe, options.data, split)):
        emotions.append(sys.intern(label.emotion))
        strengths.append(strength(label))
    if not emotions:
        raise InputError("The recipe's sources hold no usable pair in this split.")
    threshold = labeller.threshold(recipe.non_emotion, strengths)
    counts = Counter(name if value >= threshold else NEUTRAL for name, value in zip(emotions, strengths, strict=True))
    for emotion, count in counts.most_common():
        print(f"{emotion:14}{count:9}{count / len(emotions):8.1%}")
    print(f"A reply is {NEUTRAL} below a confidence of {threshold:.3f}.")

    if options.out:
        with written_whole(options.out) as partial, partial.open("w", encoding="utf-8") as file:
            for _, pair, label in labeller.label(clean_pairs(recipe, options.data, split)):
                record = {"text": pair.text, "reply": pair.reply, "reply_emotion": label.above(threshold)}
                print(json.dumps(record), file=file)


if __name__ == "__main__":
    run_step(main)
