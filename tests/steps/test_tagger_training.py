import json

import fasttext
import numpy as np
import pytest
import torch
from emotion_models.networks.torch_encoder import torch_encoder
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from emotion_models import EmotionTagger, InputError
from emotion_models.folder import ModelFolder
from emotion_models.linear_head import LinearHead
from emotion_training import loop
from emotion_training.calibration import calibrated
from emotion_training.word_vectors import read_vectors

CUES = {"joy": "glad", "anger": "cross", "fear": "scared"}
THINGS = ["book", "car", "dog", "door", "key", "lamp", "map", "pen", "ring", "shoe"]
ROWS = [
    (f"{who} {cue} about the {thing}", name) for name, cue in CUES.items() for thing in THINGS for who in ("i am", "so")
]
UNSEEN = [f"so {cue} about the bus" for cue in CUES.values()]
BILSTM = {"vector_width": 16, "width": 16, "n_layers": 2, "drop_prob": 0.1}
OPTIMISER = {"epochs": 12, "learning_rate": 0.02, "batch_tokens": 64}


@pytest.fixture
def bilstm(run_recipe, table):
    def train(name="tagger", *options, **changes):
        recipe = {"kind": "emotion", "bilstm": BILSTM, "optimiser": OPTIMISER, "sources": table("text emotion", ROWS)}
        return run_recipe(name, *options, **(recipe | changes))

    return train


@pytest.fixture
def tiny_bert(tmp_path):
    """A folder in Hugging Face's layout, with random weights."""
    words = ["[UNK]", "[CLS]", *sorted({word for text, _ in ROWS for word in text.split()})]
    tokenizer = Tokenizer(models.WordPiece({word: index for index, word in enumerate(words)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing(single="[CLS] $A", special_tokens=[("[CLS]", 1)])
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    torch.manual_seed(0)
    sizes = {"word": len(words), "position": 96, "token_type": 2}
    weights = {f"embeddings.{name}_embeddings.weight": torch.randn(rows, 16) for name, rows in sizes.items()}
    dense = [
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "intermediate.dense",
        "output.dense",
    ]
    for name in (f"encoder.layer.0.{part}" for part in dense):
        weights |= {f"{name}.weight": torch.randn(16, 16) / 8, f"{name}.bias": torch.zeros(16)}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        weights |= {f"{name}.LayerNorm.weight": torch.ones(16), f"{name}.LayerNorm.bias": torch.zeros(16)}
    save_file(weights, tmp_path / "model.safetensors")
    config = {"model_type": "bert", "hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    (tmp_path / "config.json").write_text(json.dumps(config | {"num_attention_heads": 2, "layer_norm_eps": 1e-12}))
    return str(tmp_path)


@pytest.mark.parametrize("multi_label", [False, True])
def test_the_papers_tagger_learns_and_has_a_non_emotion_threshold(bilstm, multi_label):
    folder = bilstm(multi_label=multi_label)
    readings = EmotionTagger.load(folder).read([*UNSEEN, ""])
    assert [reading.emotion.name for reading in readings[:3]] == list(CUES)
    assert readings[0].risk is None
    assert {one.name for one in EmotionTagger.load(folder, min_confidence=1).predict(UNSEEN)} == {"neutral"}


def test_a_student_learns_unlabelled_text_from_its_teacher(bilstm, run_recipe, table, tiny_bert):
    bilstm("teacher")
    sources = table("text", [(text,) for text, _ in ROWS])
    recipe = {"transformer": {"pretrained": tiny_bert}, "teacher": "teacher", "optimiser": OPTIMISER | {"epochs": 25}}
    student = EmotionTagger.load(run_recipe("student", kind="emotion", sources=sources, **recipe))
    assert [one.name for one in student.predict([text for text, _ in ROWS[::20]])] == list(CUES)


def test_torch_and_onnx_agree_on_the_one_copy_of_the_weights(bilstm):
    for folder in (ModelFolder.read("emotion"), ModelFolder.read("emotion", bilstm())):
        in_torch = EmotionTagger(folder, encoder=torch_encoder(folder)).predict(UNSEEN)
        for ours, theirs in zip(EmotionTagger(folder).predict(UNSEEN), in_torch, strict=True):
            assert ours.ranking == pytest.approx(theirs.ranking, abs=0.05)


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
    (tmp_path / "lines.txt").write_text("\n".join(text for text, _ in ROWS))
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
