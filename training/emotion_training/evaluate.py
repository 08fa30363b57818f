"""Score a classifier on labelled text, or a generator on held-out messages."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from emotion_models.errors import InputError
from emotion_models.folder import ModelFolder
from emotion_models.reply_generator import DECODINGS
from emotion_training.corpora.catalogue import CORPORA
from emotion_training.workspace import Workspace, add_data_option, add_device_option, add_recipe_options, run_step


def add_generator_options(parser: argparse.ArgumentParser) -> None:
    add_recipe_options(parser)
    parser.add_argument("--on", metavar="SOURCE", help="a corpus or a file of messages (default: the test split)")
    parser.add_argument("--messages", type=_at_least_two, help="how many to answer (default: the recipe's)")
    parser.add_argument("--decoding", choices=DECODINGS, default="sample", help="default: %(default)s")
    parser.add_argument("--guidance", type=float, default=0, help="how far to steer from neutral (default: 0)")
    parser.add_argument("--embedder", help="the sentence encoder that measures relevance (default: all-MiniLM-L6-v2)")
    _add_out_option(parser)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m emotion_training.evaluate", description=__doc__)
    tasks = parser.add_subparsers(dest="task", required=True)
    for name in ("act", "emotion", "risk"):
        task = tasks.add_parser(name, help=f"the {name} classifier")
        task.add_argument("source", help=f"a CSV, TSV, JSON Lines or nlu.yml file, or a corpus: {', '.join(CORPORA)}")
        task.add_argument("--model", type=Path, help="a model folder or a Rasa archive (default: the shipped model)")
        task.add_argument("--split", choices=("dev", "test"), default="test", help="of a corpus (default: test)")
        _add_out_option(task)
        add_data_option(task)
        add_device_option(task)
    generator = tasks.add_parser("generator", help="the generator that a recipe has trained")
    add_generator_options(generator)
    generator.add_argument("--model", help="a model folder, or `shipped` (default: the recipe's run)")
    options = parser.parse_args(arguments)
    # Imported here, since scoring a classifier needs no torch.
    if options.task == "generator":
        _evaluate_generator(options)
    else:
        from emotion_training.classifier_evaluation import evaluate_classifier

        evaluate_classifier(options)


def _evaluate_generator(options: argparse.Namespace) -> None:
    from emotion_training.generator_data import Dialogues
    from emotion_training.recipes import read_generator_recipe
    from emotion_training.reply_evaluation import Evaluation
    from emotion_training.reply_report import write_report

    recipe, workspace = read_generator_recipe(options.recipe), Workspace.of(options)
    path = None if options.model == "shipped" else options.model or workspace.model_of(workspace.name)
    if not options.model and not (path and Path(path).is_dir()):
        raise InputError(f"{options.recipe} has not been trained: run the train step, or name a model with --model.")
    folder = ModelFolder.read("generator", path)
    recipe.n_turns = folder.settings["n_turns"]
    evaluation = Evaluation(recipe, workspace, Dialogues(recipe, workspace), options)
    name = "+".join(folder.settings["network"]["seq2seq"]["injections"]) or "none"
    results = {name: evaluation.of_model(folder), "no conditioning": evaluation.without_conditioning(folder)}
    write_report(evaluation, results | {"canned": evaluation.canned()}, options.out)


def _add_out_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("evaluation"), help="for the results (default: evaluation)")


def _at_least_two(text: str) -> int:
    if not text.isdigit() or int(text) < 2:
        raise argparse.ArgumentTypeError("must be 2 or more")
    return int(text)


if __name__ == "__main__":
    run_step(main)
