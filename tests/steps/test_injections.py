import numpy as np
import pytest
import torch
from toys import CUES, OPENERS, PAIRS, reply, write_table

from emotion_models import ReplyGenerator
from emotion_models.decoding import beam
from emotion_models.folder import ModelFolder
from emotion_models.networks.injections import INJECTIONS
from emotion_models.networks.seq2seq import UNLABELLED, Seq2seq
from emotion_models.networks.torch_runtime import TorchRuntime, stored_network
from emotion_models.onnx_session import OnnxRuntime
from emotion_models.vocabulary import Vocabulary, padded
from emotion_training import train

S, V, E, D = 3, 50, 7, 10
FORMULAS = {
    "enc-bef": S * E,
    "enc-aft": S * E,
    "dec-rep": 4 * D * S,
    "dec-start": S * E,
    "dec-trans": D * D * S,
    "dec-proj": V * D * S,
    "enc-att": D * D * S,
    "enc-att-code": 3 * D * D * S,
    "dec-rep+enc-att": 4 * D * S + D * D * S,
}
THINGS = ("dog", "key", "pen")
COPYING = "transformer"
MESSAGES = ["ok the dog", "", "so listen now the lamp", "hey the key", "well now what of the unheard-of ring", "🙂"]


@pytest.fixture(scope="module", params=[*INJECTIONS, "dec-rep+enc-att", COPYING])
def folder(request, new_project, tiny_bert):
    changes = {"injections": request.param.split("+")}
    if request.param == COPYING:
        changes = {"lstm": None, "transformer": {"pretrained": tiny_bert}}
    project = new_project()
    write_table(project.folder / "pairs.tsv", "text reply", [pair for pair in PAIRS if pair[0].endswith(THINGS)])
    train.main(project.recipe(optimiser={"epochs": 25}, **changes))
    return ModelFolder.read("generator", project.model())


@pytest.mark.parametrize("variant", [*INJECTIONS, "dec-rep+enc-att"])
def test_extra_parameters_match_the_formula(variant):
    def count(injections):
        shape = {"n_tokens": V, "n_outputs": V, "n_emotions": S, "vector_width": E, "width": D}
        return sum(one.numel() for one in Seq2seq(**shape, injections=injections, drop_prob=0).parameters())

    assert count(variant.split("+")) - count([]) == FORMULAS[variant]


def test_it_learns_to_answer_the_same_message_in_the_emotion_asked_for(folder):
    generator = ReplyGenerator(folder)
    for emotion in CUES:
        assert set(generator.generate([f"ok the {thing}" for thing in THINGS], emotion)) <= {
            reply(emotion, thing) for thing in THINGS
        }


def test_the_lstm_takes_its_topic_from_the_message(project):
    rows = [(f"{one} the {thing}", f"{thing.title()} so glad.") for one in OPENERS for thing in THINGS]
    write_table(project.folder / "pairs.tsv", "text reply", rows)
    train.main(project.recipe(optimiser={"epochs": 50, "batch_tokens": 50}))
    generator = ReplyGenerator.load(project.model())
    replies = generator.generate([f"ok the {thing}" for thing in THINGS], generator.emotions[0])
    assert [text.split()[0].lower() for text in replies] == list(THINGS)


def test_a_reply_does_not_depend_on_its_batch(folder):
    generator, emotions = ReplyGenerator(folder), [*CUES, *CUES]
    for decoding in ("greedy", "beam", "sample"):
        alone = [generator.generate([one], "joy", decoding=decoding, seed=1)[0] for one in MESSAGES]
        assert generator.generate(MESSAGES, "joy", decoding=decoding, seed=1) == alone
    together = generator.decode([[one] for one in MESSAGES], emotions, beam(1), 1)
    for message, emotion, (batched,) in zip(MESSAGES, emotions, together, strict=True):
        ((single,),) = generator.decode([[message]], [emotion], beam(1), 1)
        assert batched.ids == single.ids
        assert batched.mean_log_probability == pytest.approx(single.mean_log_probability, abs=0.01)
        assert not batched.attention[:, single.attention.shape[1] :].any()


NO_SITUATIONS = torch.full([2, 3], UNLABELLED)


def forced(runtime, source, target, emotions):
    """The probability of every token [messages, steps, tokens] as `target` is decoded, and the attention."""
    state, *parts = runtime.encode(source, emotions)
    shares, weights = np.zeros((len(source), target.shape[1] - 1, 5000)), []
    for at, previous in enumerate(target.T[:-1]):
        tokens, scores, state, attention = runtime.step(previous.copy(), state, emotions, *parts)
        np.add.at(shares[:, at], (np.arange(len(source))[:, None], tokens), np.exp(scores))
        weights.append(attention)
    return shares, np.stack(weights)


@pytest.fixture
def batch(folder):
    """Messages of two lengths, and two of the three emotions."""
    vocabulary, names = Vocabulary.read(folder), ("fear", "joy", "fear")
    source = padded([vocabulary.source([text]) for text in ("ok the dog", "so listen now the key", "hey the pen")])
    target = padded([vocabulary.target(reply(name, thing)) for name, thing in zip(names, THINGS, strict=True)])
    return source, target, np.array([folder.settings["emotions"].index(name) for name in names])


def test_exported_and_torch_models_agree(folder, batch):
    """The exported graphs round activations to int8, and torch does not."""
    exported, in_torch = forced(OnnxRuntime(folder), *batch), forced(TorchRuntime(folder, "cpu"), *batch)
    for ours, theirs in zip(exported, in_torch, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=0.1)
    assert np.abs(exported[0] - in_torch[0]).sum(2).mean() < 0.02


def test_decoding_and_training_give_a_reply_the_same_probability(folder, batch):
    shares, _ = forced(TorchRuntime(folder, "cpu"), *batch)
    with torch.no_grad():
        losses, _ = stored_network(folder)(*map(torch.tensor, batch), *NO_SITUATIONS)
    np.testing.assert_allclose(np.take_along_axis(shares, batch[1][:, 1:, None], 2).ravel(), (-losses).exp(), atol=0.01)


def test_replies_that_share_a_message_cost_what_they_do_alone(folder, batch):
    source, target, emotions = (
        torch.tensor(part[rows]) for part, rows in zip(batch, ([0, 0, 1], ..., ...), strict=True)
    )
    network, rows = stored_network(folder), (source, target, emotions, *NO_SITUATIONS)
    with torch.no_grad():
        alone = torch.cat([network(*(part[at : at + 1] for part in rows))[0] for at in range(3)])
        np.testing.assert_allclose(network(*rows)[0], alone, atol=1e-4)
