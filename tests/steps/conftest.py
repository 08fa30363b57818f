import pytest
import yaml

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
        (tmp_path / "rows.tsv").write_text("".join("\t".join(row) + "\n" for row in [header.split(), *rows]))
        return [{"file": "rows.tsv", "rehearse": True}]

    return write
