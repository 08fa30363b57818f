import json
import shutil

import pytest

from emotion_models import ActClassifier, EmotionTagger, ModelError
from emotion_models.folder import SHIPPED, ModelFolder


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SHIPPED / "act", tmp_path / "act")


def edit_manifest(folder, **changes):
    manifest = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(manifest | changes))


def test_a_written_folder_reads_back_the_same(tmp_path):
    folder = ModelFolder.read("act")
    folder.write(tmp_path)
    assert ModelFolder.read("act", tmp_path) == folder


def test_a_model_outlives_its_folder(tmp_path, tagger):
    model = EmotionTagger.load(shutil.copytree(SHIPPED / "emotion", tmp_path / "emotion"))
    shutil.rmtree(tmp_path / "emotion")
    assert model.predict(["my dog died"]) == tagger.predict(["my dog died"])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "not a model folder"),
        (lambda folder: (folder / "terms.json").unlink(), "damaged.*terms.json"),
        (lambda folder: (folder / "terms.json").write_text("[]"), "terms.json does not match"),
        (lambda folder: (folder / "model.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "model.json").write_text("[]"), "damaged"),
        (lambda folder: edit_manifest(folder, settings={}), "damaged"),
        (lambda folder: edit_manifest(folder, files={}), "damaged"),
        (lambda folder: edit_manifest(folder, format=99), "format 99.*upgrade"),
        (lambda folder: edit_manifest(folder, kind="generator"), "kind 'generator'"),
        (lambda folder: edit_manifest(folder, files={"../x": ""}), "outside the folder"),
    ],
)
def test_an_unusable_folder_is_named_with_the_cause(copy, damage, message):
    damage(copy)
    with pytest.raises(ModelError, match=message) as caught:
        ActClassifier.load(copy)
    assert str(copy) in str(caught.value)


@pytest.mark.parametrize("kind", ["act", "emotion", "generator"])
def test_shipped_folders_have_a_card_and_no_pickle(kind):
    folder = ModelFolder.read(kind)
    assert "## Limits" in folder.card
    assert {name.rpartition(".")[2] for name in folder.files} <= {"json", "safetensors", "onnx"}
