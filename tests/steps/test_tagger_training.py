import fasttext
import numpy as np
import pytest
import torch
from toys import BILSTM, CUES, LABELLED, TAGGER_OPTIMISER

from emotion_models import EmotionTagger, InputError
from emotion_models.folder import ModelFolder
from emotion_models.linear_head import LinearHead
from emotion_models.networks.torch_runtime import TorchRuntime
from emotion_models.text_encoder import TextEncoder
from emotion_training import loop
from emotion_training.calibration import calibrated
from emotion_training.word_vectors import read_vectors

UNSEEN = [f"so {cue} about the bus" for cue in CUES.values()]


@pytest.fixture
def bilstm(run_recipe, table):
    def train(name="tagger", *options, **changes):
        recipe = {
            "kind": "emotion",
            "bilstm": BILSTM,
            "optimiser": TAGGER_OPTIMISER,
            "sources": table("text emotion", LABELLED),
        }
        return run_recipe(name, *options, **(recipe | changes))

    return train


@pytest.mark.parametrize("multi_label", [False, True])
def test_the_papers_tagger_learns_and_has_a_non_emotion_threshold(bilstm, multi_label):
    folder = bilstm(multi_label=multi_label)
    readings = EmotionTagger.load(folder).read([*UNSEEN, ""])
    assert [reading.emotion.name for reading in readings[:3]] == list(CUES)
    assert readings[0].risk is None
    assert {one.name for one in EmotionTagger.load(folder, min_confidence=1).predict(UNSEEN)} == {"neutral"}


def test_a_student_learns_unlabelled_text_from_its_teacher(bilstm, run_recipe, table, tiny_bert):
    bilstm("teacher")
    sources = table("text", [(text,) for text, _ in LABELLED])
    recipe = {
        "transformer": {"pretrained": tiny_bert},
        "teacher": "teacher",
        "optimiser": TAGGER_OPTIMISER | {"epochs": 25},
    }
    student = EmotionTagger.load(run_recipe("student", kind="emotion", sources=sources, **recipe))
    assert [one.name for one in student.predict([text for text, _ in LABELLED[::20]])] == list(CUES)


def test_torch_and_onnx_agree_on_the_one_copy_of_the_weights(bilstm):
    """ONNX Runtime also rounds activations to int8, so vectors agree in direction, and labels where they are clear."""
    clear = ["my dog died", "I got the job!", "thank you so much", "where is my order?"]
    for folder, texts in ((ModelFolder.read("emotion"), clear), (ModelFolder.read("emotion", bilstm()), UNSEEN)):
        in_torch = EmotionTagger(folder, encoder=TextEncoder(folder, TorchRuntime(folder, "cpu").features))
        exported = EmotionTagger(folder)
        ours, theirs = (torch.tensor(one.encoder.last_windows(texts)) for one in (exported, in_torch))
        assert torch.cosine_similarity(ours, theirs).min() > 0.98
        assert [one.name for one in exported.predict(texts)] == [one.name for one in in_torch.predict(texts)]


def test_a_stopped_run_resumes_to_the_same_model(bilstm, monkeypatch):
    whole = ModelFolder.read("emotion", bilstm("whole"))
    steps, step = iter(range(15)), torch.optim.AdamW.step
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(torch.optim.AdamW, "step", lambda self: (next(steps), step(self)))
        bilstm("stopped")
    assert ModelFolder.read("emotion", bilstm("stopped")).fingerprint() == whole.fingerprint()


def test_a_checkpoint_of_another_recipe_is_not_resumed(bilstm):
    bilstm()
    with pytest.raises(InputError, match="--restart"):
        bilstm(seed=1)
    assert bilstm("tagger", "--restart", seed=1).is_dir()


def test_a_misspelt_setting_is_named(bilstm):
    with pytest.raises(InputError, match=r"tagger\.yml: .*windw"):
        bilstm(windw=3)


def test_vectors_come_from_a_users_bin_or_vec_file(tmp_path, bilstm):
    (tmp_path / "lines.txt").write_text("\n".join(text for text, _ in LABELLED))
    model = fasttext.train_unsupervised(str(tmp_path / "lines.txt"), dim=8, minCount=1, bucket=500, thread=1, verbose=0)
    model.save_model(str(tmp_path / "own.bin"))
    lines = [f"{word} {' '.join(map(str, model[word]))} \n" for word in model.words]
    (tmp_path / "own.vec").write_text(f"{len(lines)} 8\n{''.join(lines)}")
    for name in ("own.bin", "own.vec"):
        np.testing.assert_allclose(read_vectors(tmp_path / name, ["unheard", "glad"], 0)[1], model["glad"], atol=1e-6)
    folder = ModelFolder.read("emotion", bilstm(bilstm=BILSTM | {"vectors": "own.bin"}))
    assert folder.settings["network"]["bilstm"]["vector_width"] == 8


def test_a_broken_vec_file_is_named_with_its_line(tmp_path):
    (tmp_path / "own.vec").write_text("2 3\nglad 1 2 3\ncross 1 2\n")
    with pytest.raises(InputError, match=r"own\.vec, line 3"):
        read_vectors(tmp_path / "own.vec", ["glad", "cross"], 0)


def test_calibration_brings_confidence_down_to_accuracy():
    head = LinearHead(("a", "b"), np.array([[4.0, 0.0]]), np.zeros(2))
    features = np.ones((100, 1))
    assert calibrated(head, features, ["a"] * 80 + ["b"] * 20).probabilities(features)[0, 0] == pytest.approx(
        0.8, abs=0.01
    )
