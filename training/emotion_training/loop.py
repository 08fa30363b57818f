"""The training loop of every network: AdamW, warm-up and decay, bf16 where it helps, and resumable checkpoints."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from emotion_training.recipes import Optimiser

Batch = TypeVar("Batch")
CHECKPOINT_SECONDS = 240.0
WARM_UP_SHARE = 0.06


def fit(
    network: nn.Module,
    epoch_batches: Callable[[random.Random], Sequence[Batch]],
    loss_of: Callable[[Batch], Tensor],
    *,
    settings: Optimiser,
    seed: int,
    checkpoint: Path,
    report: Callable[[], str],
) -> None:
    """Train `network`, going on from `checkpoint` if that exists. `report` describes it after each epoch."""
    parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(parameters, weight_decay=settings.weight_decay, fused=True)
    position = (0, 0)
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        torch.set_rng_state(state["rng"])
        position = state["position"]

    def save(epoch: int, step: int) -> None:
        partial = checkpoint.with_suffix(".partial")
        states = {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "rng": torch.get_rng_state()}
        torch.save(states | {"position": (epoch, step)}, partial)
        partial.replace(checkpoint)

    saved_at = time.monotonic()
    for epoch in range(position[0], settings.epochs):
        batches = epoch_batches(random.Random(f"{seed}/{epoch}"))
        first = position[1] if epoch == position[0] else 0
        network.train()
        for step in tqdm(range(first, len(batches)), f"epoch {epoch + 1}/{settings.epochs}", mininterval=5):
            done = (epoch + (step + 0.5) / len(batches)) / settings.epochs
            rate = settings.learning_rate * min(done / WARM_UP_SHARE, (1 - done) / (1 - WARM_UP_SHARE))
            optimiser.param_groups[0]["lr"] = rate
            with mixed_precision():
                loss = loss_of(batches[step])
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                save(epoch, step + 1)
                saved_at = time.monotonic()
        save(epoch + 1, 0)
        network.eval()
        with torch.no_grad(), mixed_precision():
            print(f"epoch {epoch + 1}: {report()}", flush=True)
    network.eval()


def mixed_precision() -> torch.autocast:
    """bf16 is several times as fast as float32 where the processor has it, and far slower where it has not."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())
