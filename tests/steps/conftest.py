import shutil

import pytest
import torch
import yaml
from toys import BILSTM, LABELLED, TAGGER_OPTIMISER, Project, write_table, write_tiny_bert

from emotion_training import train


@pytest.fixture
def run_recipe(tmp_path):
    """Trains a recipe through the real step, and returns the model folder."""

    def run(name, *options, **recipe):
        (tmp_path / f"{name}.yml").write_text(yaml.safe_dump(recipe))
        train.main([str(tmp_path / f"{name}.yml"), "--runs", str(tmp_path / "runs"), "--data", str(tmp_path), *options])
        return tmp_path / "runs" / name / "model"

    return run


@pytest.fixture
def table(tmp_path):
    """Writes rows as a TSV file, and returns it as a recipe's sources."""

    def write(header, rows):
        write_table(tmp_path / "rows.tsv", header, rows)
        return [{"file": "rows.tsv", "rehearse": True}]

    return write


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """Tiny networks gain nothing from more, and results then agree to the bit between processes."""
    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    return write_tiny_bert(tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    """Makes projects that hold the toy dialogue and a trained run named `tagger`."""
    first = Project(tmp_path_factory.mktemp("project"))
    write_table(first.folder / "labelled.tsv", "text emotion", LABELLED)
    recipe = {"kind": "emotion", "bilstm": BILSTM | {"vectors": "words.vec"}, "optimiser": TAGGER_OPTIMISER}
    train.main(first.recipe("tagger", recipe, sources=[{"file": "labelled.tsv"}]))
    return lambda: Project(shutil.copytree(first.folder, tmp_path_factory.mktemp("project"), dirs_exist_ok=True))


@pytest.fixture
def project(new_project):
    return new_project()
