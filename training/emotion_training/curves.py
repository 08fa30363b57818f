"""Learning curves for TensorBoard, in the run's `logs` folder."""

from collections.abc import Mapping

from tensorboardX import SummaryWriter

from emotion_training.workspace import Workspace, is_first_worker


class Curves:
    def __init__(self, workspace: Workspace, first_step: int) -> None:
        # Purging hides what a killed run logged after its last checkpoint.
        logs = str(workspace.folder / "logs")
        self._writer = SummaryWriter(logs, purge_step=first_step + 1) if is_first_worker() else None

    def add(self, split: str, values: Mapping[str, float], step: int) -> None:
        for name, value in values.items() if self._writer else ():
            self._writer.add_scalar(f"{split}/{name}", value, step)  # type: ignore[union-attr]

    def close(self) -> None:
        if self._writer:
            self._writer.close()
