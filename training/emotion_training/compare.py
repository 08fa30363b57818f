"""Train a generator recipe once with each emotion injection, on an equal budget, and evaluate them side by side.

All start from one run with no injection, and then each trains for as long again. A stopped comparison goes on.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from emotion_models.errors import InputError
from emotion_models.folder import ModelFolder
from emotion_models.networks.injections import INJECTIONS
from emotion_training.evaluate import add_generator_options
from emotion_training.generator_data import Dialogues
from emotion_training.generator_training import train_generator
from emotion_training.recipes import GeneratorRecipe, read_generator_recipe
from emotion_training.reply_evaluation import Evaluation
from emotion_training.reply_report import write_report
from emotion_training.train import add_restart_option, claim_run, write_model
from emotion_training.workspace import Workspace, run_step, worker_count

UNCONDITIONED = "none"
VARIANTS = (*INJECTIONS, "dec-rep+enc-att", UNCONDITIONED)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m emotion_training.compare", description=__doc__)
    add_generator_options(parser)
    parser.add_argument("--only", nargs="+", choices=VARIANTS, default=VARIANTS, metavar="VARIANT", help="%(choices)s")
    add_restart_option(parser)
    options = parser.parse_args(arguments)
    if worker_count() > 1:
        raise InputError("This step runs in one process: only the train step runs under torchrun.")
    recipe, home = read_generator_recipe(options.recipe), Workspace.of(options)
    dialogues = Dialogues(recipe, home)
    evaluation = Evaluation(recipe, home, dialogues, options)

    def trained(name: str, **changes: Any) -> ModelFolder:
        variant, workspace = GeneratorRecipe(**dict(recipe) | changes), replace(home, name=f"{home.name}/{name}")
        claim_run(variant, workspace, options.restart)
        write_model(folder := train_generator(variant, workspace, dialogues), variant, workspace)
        return folder

    trained("warm", injections=[])
    warm = {"start_from": f"{home.name}/warm", "lstm": None, "transformer": None, "seed": recipe.seed + 1}
    results = {
        name: evaluation.of_model(trained(name, injections=[] if name == UNCONDITIONED else name.split("+"), **warm))
        for name in options.only
    }
    write_report(evaluation, results | {"canned": evaluation.canned()}, options.out)


if __name__ == "__main__":
    run_step(main)
