"""The training loop of every network: AdamW, bf16 where it helps, early stopping, exact resume, and torchrun."""

import atexit
import io
import math
import pickle
import random
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import torch
from torch import Tensor, distributed, nn
from tqdm import tqdm

from emotion_models.devices import CPU
from emotion_models.errors import InputError
from emotion_models.networks.torch_runtime import mixed_precision
from emotion_training.curves import Curves
from emotion_training.recipes import Optimiser
from emotion_training.workspace import Workspace, is_first_worker, worker_count, written_whole

Batch = TypeVar("Batch")
Value = TypeVar("Value")
CHECKPOINT_SECONDS = 240.0
WARM_UP_SHARE = 0.06
LOGGED_STEPS = 20


@dataclass
class Progress:
    inputs: str = ""
    epoch: int = 0
    step: int = 0  # within the epoch
    steps_taken: int = 0
    best_epoch: int = 0
    best_loss: float = math.inf
    best_weights: dict[str, Tensor] = field(default_factory=dict)


def fit(
    network: nn.Module,
    epoch_batches: Callable[[random.Random], Sequence[Batch]],
    loss_of: Callable[[Batch], Tensor],
    *,
    settings: Optimiser,
    seed: int,
    workspace: Workspace,
    dev_scores: Callable[[], Mapping[str, float]],
    inputs: str = "",
) -> None:
    """Train `network`, going on from the run's checkpoint if there is one, and leave it on the CPU.

    `dev_scores` describes it after each epoch; early stopping goes by its `loss`. `inputs` is a hash of what it learns
    from, by which a checkpoint of other data is refused.
    """
    rank, n_workers = _join_workers(network.to(workspace.device), workspace.device)
    optimiser = _optimiser(network, settings)
    progress = _restored(network, optimiser, workspace, inputs)
    curves, saved_at = Curves(workspace, progress.steps_taken), time.monotonic()
    per_step = settings.batches_per_step or n_workers
    while progress.epoch < settings.epochs and not _has_stalled(progress, settings):
        batches = epoch_batches(random.Random(f"{seed}/{progress.epoch}"))
        if not batches:
            raise InputError("The recipe's sources hold nothing that this network can learn from.")
        n_steps, title = math.ceil(len(batches) / per_step), f"epoch {progress.epoch + 1}/{settings.epochs}"
        network.train()
        for step in tqdm(range(progress.step, n_steps), title, mininterval=5, disable=rank > 0):
            _set_rate(optimiser, settings, (progress.epoch + (step + 0.5) / n_steps) / settings.epochs)
            for index in range(step * per_step, min((step + 1) * per_step, len(batches)))[rank::n_workers]:
                # Dropout is seeded by batch, so neither a restart nor the number of workers changes it.
                torch.manual_seed(zlib.crc32(f"{seed}/{progress.epoch}/{index}".encode()))
                with mixed_precision(workspace.device):
                    loss = loss_of(batches[index])
                torch.autograd.backward(loss / per_step)
                if progress.steps_taken % LOGGED_STEPS == 0:
                    curves.add("train", {"loss": loss.item()}, progress.steps_taken)
            _update(optimiser, n_workers)
            progress.step, progress.steps_taken = step + 1, progress.steps_taken + 1
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                _save(network, optimiser, progress, workspace)
                saved_at = time.monotonic()
        progress.epoch, progress.step = progress.epoch + 1, 0
        scores = _scores(network, dev_scores, workspace.device)
        curves.add("dev", scores, progress.steps_taken)
        if rank == 0 and scores:
            print(f"{title}, dev:", ", ".join(f"{name} {value:.3f}" for name, value in scores.items()), flush=True)
        if settings.patience and scores.get("loss", math.inf) <= progress.best_loss:
            progress.best_epoch, progress.best_loss = progress.epoch, scores.get("loss", math.inf)
            progress.best_weights = {name: value.clone() for name, value in network.state_dict().items()}
        _save(network, optimiser, progress, workspace)
    curves.close()
    network.load_state_dict(progress.best_weights or network.state_dict())
    network.eval().cpu()


def _join_workers(network: nn.Module, device: str) -> tuple[int, int]:
    if worker_count() == 1:
        return 0, 1
    if not distributed.is_initialized():
        if device != CPU:
            torch.cuda.set_device(device)
        distributed.init_process_group("gloo" if device == CPU else "nccl")
        atexit.register(distributed.destroy_process_group)
    for value in network.state_dict().values():
        distributed.broadcast(value, 0)
    return distributed.get_rank(), distributed.get_world_size()


def _first_workers(value: Value) -> Value:
    """Workers on other machines have not the first one's disk, nor always its rounding."""
    values = [value]
    if distributed.is_initialized():
        distributed.broadcast_object_list(values, 0)
    return values[0]


def _scores(network: nn.Module, dev_scores: Callable[[], Mapping[str, float]], device: str) -> Mapping[str, float]:
    if not all(parameter.isfinite().all() for parameter in network.parameters()):
        raise InputError("Training has diverged: lower `learning_rate`, and add --restart.")
    network.eval()
    with torch.no_grad(), mixed_precision(device):
        return _first_workers(dev_scores())


def _optimiser(network: nn.Module, settings: Optimiser) -> torch.optim.AdamW:
    trained = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
    groups = [
        {"params": [one for name, one in trained.items() if name.startswith("encoder.") == is_encoder], "peak": rate}
        for is_encoder, rate in ((True, settings.encoder_learning_rate), (False, None))
    ]
    return torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)


def _set_rate(optimiser: torch.optim.AdamW, settings: Optimiser, done: float) -> None:
    share = 1 if settings.schedule == "constant" else min(done / WARM_UP_SHARE, (1 - done) / (1 - WARM_UP_SHARE))
    for group in optimiser.param_groups:
        group["lr"] = share * (group["peak"] or settings.learning_rate)


def _update(optimiser: torch.optim.AdamW, n_workers: int) -> None:
    parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
    if n_workers > 1:
        gradients = [torch.zeros_like(one) if one.grad is None else one.grad for one in parameters]
        total = nn.utils.parameters_to_vector(gradients)
        distributed.all_reduce(total)
        for parameter, gradient in zip(
            parameters, torch.split(total, [one.numel() for one in parameters]), strict=True
        ):
            parameter.grad = gradient.view_as(parameter)
    nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
    optimiser.step()
    optimiser.zero_grad()


def _has_stalled(progress: Progress, settings: Optimiser) -> bool:
    return settings.patience is not None and progress.epoch - progress.best_epoch >= settings.patience


def _save(network: nn.Module, optimiser: torch.optim.AdamW, progress: Progress, workspace: Workspace) -> None:
    if is_first_worker():
        state = {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "progress": vars(progress)}
        with written_whole(workspace.checkpoint) as partial:
            torch.save(state, partial)


def _restored(network: nn.Module, optimiser: torch.optim.AdamW, workspace: Workspace, inputs: str) -> Progress:
    path = workspace.checkpoint
    if (content := _first_workers(path.read_bytes() if is_first_worker() and path.exists() else None)) is None:
        return Progress(inputs)
    refusal = InputError(f"{path} is damaged, or comes from other data: add --restart to discard it.")
    try:
        state = torch.load(io.BytesIO(content), map_location=CPU, weights_only=True)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
    except (EOFError, RuntimeError, ValueError, pickle.UnpicklingError) as error:
        raise refusal from error
    if (progress := Progress(**state["progress"])).inputs not in ("", inputs):
        raise refusal
    return progress
