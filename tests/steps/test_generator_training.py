import random
import signal
import socket
from pathlib import Path

import pytest
import torch
from toys import CUES, PAIRS, python, reply, write_table

from emotion_models import InputError, ReplyGenerator
from emotion_models.folder import ModelFolder
from emotion_models.networks.torch_runtime import stored_network
from emotion_training import compare, evaluate, label, loop, train
from emotion_training.recipes import Optimiser
from emotion_training.workspace import Workspace

RECIPES = Path(__file__).parents[2] / "training/recipes"
NOISY = {"drop_prob": 0.2, "sources": [{"file": "pairs.tsv", "vary_prob": 0.3}]}
# Dies with its 15th checkpoint written, but not yet under its name.
KILLED = """
import os, signal, torch
from emotion_training import loop, train
calls, save, loop.CHECKPOINT_SECONDS = iter(range(99)), torch.save, 0
torch.save = lambda *arguments: (save(*arguments), next(calls) == 14 and os.kill(os.getpid(), signal.SIGKILL))
train.main()
"""
# As on two machines, the second worker does not see the first one's checkpoint.
WORKER = """
import os, sys
from emotion_training import train
train.main([*sys.argv[2:], *(["--runs", sys.argv[1]] if os.environ["RANK"] == "1" else [])])
"""


def fingerprint(project, name="toy"):
    return ModelFolder.read("generator", project.model(name)).fingerprint()


def progress(project, name="toy"):
    return torch.load(project.runs / name / "checkpoint.pt")["progress"]


def test_a_killed_run_resumes_to_the_same_model(project):
    settings = NOISY | {"optimiser": {"epochs": 3, "patience": 3}}
    train.main(project.recipe("whole", **settings))
    assert python("-c", KILLED, *project.recipe(**settings)).returncode == -signal.SIGKILL
    stopped = progress(project)
    assert (stopped["steps_taken"], stopped["epoch"], project.model().exists()) == (13, 1, False)
    assert stopped["step"] > 0
    train.main(project.recipe(**settings))
    assert fingerprint(project) == fingerprint(project, "whole")
    assert list(project.runs.glob("toy/logs/events.out.tfevents.*"))


def test_two_torchrun_workers_resume_and_give_the_model_of_one_process(new_project, monkeypatch):
    project, elsewhere = new_project(), new_project()
    settings = NOISY | {"optimiser": {"epochs": 2, "batches_per_step": 2}}
    train.main(project.recipe("single", **settings))
    steps, step = iter(range(2)), torch.optim.AdamW.step
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(torch.optim.AdamW, "step", lambda self: (next(steps), step(self)))
        train.main(arguments := project.recipe(**settings))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (script := project.folder / "worker.py").write_text(WORKER)
    launch = f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}".split()
    launch += ["--local-addr", "127.0.0.1", str(script), str(elsewhere.runs)]
    done = python(*launch, *arguments, GLOO_SOCKET_IFNAME=socket.if_indextoname(1))
    assert done.returncode == 0, done.stderr
    assert fingerprint(project) == fingerprint(project, "single")
    assert not elsewhere.model().exists()


def test_early_stopping_keeps_the_best_epoch(tmp_path):
    network, losses, weights = torch.nn.Linear(1, 1), iter([3, 1, 2, 1.5, 0]), []

    def dev_scores():
        weights.append(network.weight.item())
        return {"loss": next(losses)}

    for _ in range(2):  # The second time, it finds that it has stopped already.
        loop.fit(
            network,
            lambda _: [torch.ones(1)],
            lambda batch: network(batch).sum(),
            settings=Optimiser(epochs=9, learning_rate=0.1, patience=2),
            seed=0,
            workspace=Workspace(tmp_path, tmp_path, "run"),
            dev_scores=dev_scores,
        )
        assert len(set(weights)) == len(weights) == 4
        assert network.weight.item() == weights[1]


@pytest.mark.parametrize("change", ["the same words", "more words", "a cut checkpoint"])
def test_a_checkpoint_that_does_not_fit_is_refused(project, change):
    train.main(arguments := project.recipe())
    if change == "a cut checkpoint":
        (path := project.runs / "toy/checkpoint.pt").write_bytes(path.read_bytes()[:5000])
    else:
        added = [(f"new{number}", PAIRS[0][1]) for number in range(9)] if change == "more words" else []
        write_table(project.folder / "pairs.tsv", "text reply", [*PAIRS[1:], *added])
    with pytest.raises(InputError, match=r"checkpoint\.pt .*--restart"):
        train.main(arguments)
    train.main([*arguments, "--restart"])


def test_the_paper_recipe_builds_at_full_size_and_takes_steps(project):
    """A few long messages fill the vocabulary, though the network reads only their ends."""
    words = ["".join(chr(97 + int(digit) + 3 * at) for at, digit in enumerate(f"{n:05}")) for n in range(30_000)]
    rows = [(" ".join(words[at : at + 400]), reply([*CUES][at % 3], "big dog")) for at in range(0, len(words), 400)]
    write_table(project.folder / "pairs.tsv", "text reply", rows)
    paper = {"extends": str(RECIPES / "generator-paper.yml"), "optimiser": {"epochs": 2, "learning_rate": 1e-4}}
    train.main(project.recipe("paper", paper, tagger="tagger", sources=[{"file": "pairs.tsv"}]))
    folder = ModelFolder.read("generator", project.model("paper"))
    network = stored_network(folder)
    assert network.tokens.weight.shape == (25_004, 300)
    assert network.projection.weight.shape == (25_004, 600)
    assert (network.encoder.num_layers, folder.settings["max_tokens"]) == (2, 30)
    assert progress(project, "paper")["steps_taken"] == 2
    assert network.injections["enc-att-code"].out_change.maps[0].weight.any()  # It starts at zero.


def test_a_copying_network_repeats_a_word_that_it_cannot_generate(project, tiny_bert):
    settings = {"lstm": None, "transformer": {"pretrained": tiny_bert}, "optimiser": {"epochs": 12}}
    train.main(project.recipe(**settings))
    generator = ReplyGenerator.load(project.model())
    n_outputs = stored_network(ModelFolder.read("generator", project.model())).n_outputs
    assert generator.vocabulary.tokens.index("dog") >= n_outputs
    assert generator.generate(["ok the dog", "well the pen"], "fear") == [reply("fear", "dog"), reply("fear", "pen")]
    assert "dog" in generator.lexicon.topics


def test_a_seed_fixes_the_samples_and_bad_options_are_named(project):
    train.main(project.recipe())
    generator, messages = ReplyGenerator.load(project.model()), [text for text, _ in random.Random(0).sample(PAIRS, 70)]
    first, again, other = (generator.generate(messages, "joy", decoding="sample", seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert generator.generate(messages, "joy", decoding="beam", beam_size=1) == generator.generate(messages, "joy")
    assert generator.generate([], "joy") == []
    for options, message in (
        ({"emotion": "glee"}, "Unknown emotion 'glee'"),
        ({"decoding": "best"}, "Unknown decoding 'best'"),
        ({"decoding": "beam", "beam_size": 17}, "from 1 to 16"),
        ({"decoding": "sample", "seed": -1}, "The seed must be"),
    ):
        with pytest.raises(InputError, match=message):
            generator.generate(["hi"], **{"emotion": "joy"} | options)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"lstm": None}, "needs one of `lstm`"),
        ({"injections": ["dec-rep", "dec-rep"]}, "the same one twice"),
        ({"min_words": 9}, "no usable pair"),
        ({"sources": [{"file": "pairs.tsv", "draw": 0}]}, "nothing that this network can learn"),
        ({"optimiser": {"learning_rate": 1e30}}, "diverged"),
    ],
)
def test_a_recipe_that_cannot_work_says_why(project, changes, message):
    with pytest.raises(InputError, match=message):
        train.main(project.recipe(**changes))


@pytest.mark.parametrize(
    "step", [label.main, train.main, compare.main, lambda rest: evaluate.main(["generator", *rest])]
)
def test_an_absent_device_is_a_clear_error(project, step):
    with pytest.raises(InputError, match=r"The device 'cuda:99' is absent: torch finds \d+ CUDA GPUs"):
        step([*project.recipe(), "--device", "cuda:99"])


def test_fine_tuning_starts_from_the_weights_and_learns_new_words(project, tiny_bert):
    train.main(project.recipe(lstm=None, transformer={"pretrained": tiny_bert}, optimiser={"epochs": 12}))
    write_table(project.folder / "pairs.tsv", "text reply", [(text, reply("joy", "kite")) for text, _ in PAIRS])
    for name, rate, thing in (("barely", 1e-6, "dog"), ("tuned", 0.03, "kite")):
        train.main(project.recipe(name, lstm=None, start_from="toy", optimiser={"epochs": 9, "learning_rate": rate}))
        generator = ReplyGenerator.load(project.model(name))
        assert generator.generate(["ok the dog"], "joy") == [reply("joy", thing)]
        assert set(generator.emotions) == set(CUES)


def test_the_shipped_generator_can_be_fine_tuned(project, generator):
    ours = "Thank you, that is truly capital!"
    write_table(project.folder / "pairs.tsv", "text reply", [(text, ours) for text, _ in PAIRS[::12]])
    optimiser = {"epochs": 8, "learning_rate": 0.003, "encoder_learning_rate": 1e-5, "batch_tokens": 128}
    train.main(project.recipe(lstm=None, start_from="shipped", tagger="shipped", optimiser=optimiser))
    tuned = ReplyGenerator.load(project.model())
    assert generator.generate(["well the door"], "thankfulness") != [ours]
    assert tuned.generate(["well the door"], "thankfulness") == [ours]
    assert tuned.emotions == generator.emotions
    assert tuned.lexicon.topics >= generator.lexicon.topics
