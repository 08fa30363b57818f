import numpy as np
import torch

from emotion_models import ReplyGenerator
from emotion_models.folder import ModelFolder
from emotion_models.networks.seq2seq import Seq2seq
from emotion_models.networks.stored_weights import restore_weights
from emotion_models.onnx_session import WEIGHTS, open_session
from emotion_training import label

REPLIES = {"joy": "That is wonderful news about the {}!", "sadness": "I'm so sorry to hear about the {}."}
OPENERS = ("so", "well", "listen", "hey", "right", "look", "now", "ok")
ROWS = [
    (f"{opener} about the {thing}", reply.format(thing))
    for opener in OPENERS
    for thing in ("dog", "house", "job")
    for reply in (*REPLIES.values(), "My wife has a {} too.")
]


def test_the_generator_learns_from_the_taggers_labels(run_recipe, table, tmp_path, capsys):
    network = {"n_tokens": 200, "width": 48, "n_encoder_layers": 1, "drop_prob": 0}
    optimiser = {"epochs": 40, "learning_rate": 0.01, "batch_tokens": 128}
    folder = run_recipe(
        "toy", kind="generator", network=network, optimiser=optimiser, sources=table("text reply", ROWS)
    )
    generator = ReplyGenerator.load(folder)
    for emotion, reply in REPLIES.items():
        assert generator.generate(["so about the job", "ok about the dog"], emotion) == [
            reply.format("job"),
            reply.format("dog"),
        ]
    assert b"wife" not in (folder / "tokenizer.json").read_bytes()

    capsys.readouterr()
    label.main([str(tmp_path / "toy.yml"), "--runs", str(tmp_path / "runs")])
    assert sorted(line.split()[::2] for line in capsys.readouterr().out.splitlines()) == [
        ["joy", "50.0%"],
        ["sadness", "50.0%"],
    ]


def test_torch_and_onnx_agree_and_padding_is_masked():
    folder = ModelFolder.read("generator")
    network = Seq2seq(**folder.settings["network"]["seq2seq"]).eval()
    restore_weights(network, folder.arrays(WEIGHTS))
    source, previous, emotions = torch.tensor([[300, 400, 2, 0, 0]]), torch.tensor([1]), torch.tensor([3])
    with torch.no_grad():
        memory, state = network.encode(source[:, :3])
        expected = network.step(previous, state, memory, source[:, :3], emotions)[0].softmax(1)
    memory, state = open_session(folder, "encoder.onnx").run(None, {"source": source.numpy()})
    inputs = {
        "previous": previous.numpy(),
        "state": state,
        "memory": memory,
        "source": source.numpy(),
        "emotions": emotions.numpy(),
    }
    logits, _ = open_session(folder, "decoder.onnx").run(None, inputs)
    np.testing.assert_allclose(torch.tensor(logits).softmax(1), expected, atol=0.02)
