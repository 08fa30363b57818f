"""Train the model that a recipe describes. A run that was stopped goes on from its checkpoint."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import yaml

from emotion_models.errors import InputError
from emotion_models.folder import ModelFolder
from emotion_training.recipes import ActRecipe, EmotionRecipe, GeneratorRecipe, PosRecipe, Recipe, Settings, read_recipe
from emotion_training.workspace import Workspace, add_recipe_options, is_first_worker, run_step, written_whole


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
    add_restart_option(parser)
    options = parser.parse_args(arguments)
    recipe, workspace = read_recipe(options.recipe), Workspace.of(options)
    claim_run(recipe, workspace, options.restart)
    write_model(train(recipe, workspace), recipe, workspace, options.out)


def add_restart_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--restart", action="store_true", help="discard the run's checkpoint")


def claim_run(recipe: Recipe, workspace: Workspace, restart: bool) -> None:
    """Refuse to go on from a checkpoint that another recipe made."""
    used, settings = workspace.folder / "recipe.yml", _as_yaml(recipe)
    if restart:
        workspace.checkpoint.unlink(missing_ok=True)
    if workspace.checkpoint.exists() and used.exists() and used.read_text("utf-8") != settings:
        raise InputError(
            f"{workspace.checkpoint} comes from another version of the recipe: add --restart to discard it."
        )
    with written_whole(used) as partial:
        partial.write_text(settings, "utf-8")


def write_model(folder: ModelFolder, recipe: Recipe, workspace: Workspace, out: Path | None = None) -> None:
    if is_first_worker():
        card = f"# {workspace.name}\n\nTrained from this recipe:\n\n```yaml\n{_as_yaml(recipe)}```\n"
        replace(folder, card=card).write(out := out or workspace.folder / "model")
        print(f"Wrote {out}")


def _as_yaml(recipe: Recipe) -> str:
    """Files appear by name alone, since a card goes wherever its model does."""

    def plain(value: Path | Settings) -> object:
        return value.name if isinstance(value, Path) else {key: one for key, one in value if one not in (None, {})}

    return yaml.safe_dump(json.loads(json.dumps(recipe, default=plain)), sort_keys=False, default_flow_style=None)


if __name__ == "__main__":
    run_step(main)
