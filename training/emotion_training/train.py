"""Train the model that a recipe describes. A run that was stopped goes on from its checkpoint."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import yaml

from emotion_models.errors import InputError
from emotion_models.folder import ModelFolder
from emotion_models.labelled_files import read_text
from emotion_training.recipes import ActRecipe, EmotionRecipe, GeneratorRecipe, PosRecipe, Recipe, read_recipe
from emotion_training.workspace import Workspace, add_recipe_options, run_step


def train(recipe: Recipe, workspace: Workspace) -> ModelFolder:
    # Imported here so that an act model trains without torch, and a network without spaCy.
    if isinstance(recipe, PosRecipe):
        from emotion_training.pos_training import train_pos_tagger

        return train_pos_tagger(recipe, workspace)
    if isinstance(recipe, ActRecipe):
        from emotion_training.act_training import train_act_classifier

        return train_act_classifier(recipe, workspace)
    if isinstance(recipe, EmotionRecipe):
        from emotion_training.tagger_training import train_tagger

        return train_tagger(recipe, workspace)
    assert isinstance(recipe, GeneratorRecipe)
    from emotion_training.generator_training import train_generator

    return train_generator(recipe, workspace)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m emotion_training.train", description=__doc__)
    add_recipe_options(parser)
    parser.add_argument("--out", type=Path, help="the model folder to write (default: RUNS/RECIPE/model)")
    parser.add_argument("--restart", action="store_true", help="discard the run's checkpoint")
    options = parser.parse_args(arguments)
    recipe = read_recipe(options.recipe)
    workspace = Workspace(options.data, options.runs, options.recipe.stem)
    out = options.out or workspace.folder / "model"
    _claim_checkpoint(options.recipe, workspace, options.restart)
    replace(train(recipe, workspace), card=_plain_card(options.recipe)).write(out)
    print(f"Wrote {out}")


def _claim_checkpoint(recipe: Path, workspace: Workspace, restart: bool) -> None:
    """Refuse to go on from a checkpoint that another recipe made."""
    used = workspace.folder / "recipe.yml"
    if restart:
        workspace.checkpoint.unlink(missing_ok=True)
    if workspace.checkpoint.exists() and used.exists() and _settings(used) != _settings(recipe):
        raise InputError(
            f"{workspace.checkpoint} comes from another version of the recipe: add --restart to discard it."
        )
    used.write_bytes(recipe.read_bytes())


def _settings(recipe: Path) -> object:
    return yaml.safe_load(read_text(recipe))


def _plain_card(recipe: Path) -> str:
    return f"# {recipe.stem}\n\nTrained from this recipe:\n\n```yaml\n{read_text(recipe).strip()}\n```\n"


if __name__ == "__main__":
    run_step(main)
