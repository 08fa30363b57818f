"""Trains an emotion tagger: a pretrained transformer, with or without a teacher, or the paper's BiLSTM."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from emotion_models import EmotionTagger
from emotion_models.errors import InputError
from emotion_models.folder import ModelFolder
from emotion_models.labels import TASK_LABELS
from emotion_models.linear_head import LinearHead
from emotion_models.text_encoder import TextEncoder
from emotion_training.calibration import calibrated
from emotion_training.corpora.example import Example
from emotion_training.corpora.sources import dev_examples, training_pools
from emotion_training.export import Graph, export
from emotion_training.loop import fit
from emotion_training.recipes import EmotionRecipe
from emotion_training.rehearsal import rehearsal_file
from emotion_training.tagger_batches import Batch, BatchMaker
from emotion_training.tagger_encoders import Encoder, build_encoder
from emotion_training.teacher import Teacher
from emotion_training.workspace import Workspace


class TaggerNetwork(nn.Module):
    def __init__(self, encoder: Encoder, labels: Mapping[str, Sequence[str]], multi_label: bool) -> None:
        super().__init__()
        self.encoder, self.labels, self.multi_label = encoder, labels, multi_label
        self.heads = nn.ModuleDict(
            {task: nn.Linear(encoder.feature_width, len(names)) for task, names in labels.items()}
        )

    def forward(self, ids: Tensor) -> dict[str, Tensor]:
        features = self.encoder(ids.to(self.encoder.tokens.weight.device))
        return {task: head(features).float().cpu() for task, head in self.heads.items()}

    def loss(self, batch: Batch, outputs: Mapping[str, Tensor]) -> Tensor:
        criterion = functional.binary_cross_entropy_with_logits if self.multi_label else functional.cross_entropy
        losses = [criterion(logits, batch.targets[task], reduction="sum") for task, logits in outputs.items()]
        return torch.stack(losses).sum() * batch.weight

    def scores(self, batches: Sequence[Batch]) -> dict[str, float]:
        """The loss, and each task's accuracy."""
        hits: dict[str, list[float]] = {task: [] for task in self.labels}
        loss = 0.0
        for batch in batches:
            outputs = self(batch.ids)
            loss += self.loss(batch, outputs).item() / len(batches)
            for task, logits in outputs.items():
                targets = batch.targets[task]
                hits[task] += (targets.gather(1, logits.argmax(1, keepdim=True))[targets.sum(1) > 0, 0] > 0).tolist()
        return {"loss": loss} | {f"{task} accuracy": sum(row) / len(row) for task, row in hits.items() if row}

    def restore_head(self, task: str, head: LinearHead) -> None:
        state, rows = self.heads[task].state_dict(), [self.labels[task].index(label) for label in head.labels]
        state["weight"][rows], state["bias"][rows] = torch.tensor(head.weight.T), torch.tensor(head.bias)

    def head(self, task: str) -> LinearHead:
        state = self.heads[task].state_dict()
        return LinearHead(tuple(self.labels[task]), state["weight"].numpy().T, state["bias"].numpy(), self.multi_label)


def train_tagger(recipe: EmotionRecipe, workspace: Workspace) -> ModelFolder:
    def is_labelled(example: Example) -> bool:
        return any(task in example.labels for task in recipe.tasks)

    torch.manual_seed(recipe.seed)
    teacher = Teacher(recipe.teacher, workspace) if recipe.teacher else None
    pools = training_pools(recipe, workspace.data, "train", lambda example: bool(teacher) or is_labelled(example))
    examples = [example for _, pool in pools for example in pool]
    dev = dev_examples(recipe, workspace.data, is_labelled)
    start = ModelFolder.read(EmotionTagger.KIND, workspace.model_of(recipe.start_from)) if recipe.start_from else None
    heads = {task: LinearHead.read(start, task) for task in start.settings["tasks"]} if start else {}
    labels = {str(task): _labels(task, examples, teacher, heads.get(task)) for task in recipe.tasks}
    encoder, tokenizer, description = build_encoder(recipe, [example.text for example in examples], start)
    network = TaggerNetwork(encoder, labels, recipe.multi_label)
    for task in heads.keys() & labels.keys():
        network.restore_head(task, heads[task])
    maker = BatchMaker(recipe, labels, tokenizer, teacher)
    fit(
        network,
        lambda epoch_rng: maker.epoch(pools, epoch_rng),
        lambda batch: network.loss(batch, network(batch.ids)),
        settings=recipe.optimiser,
        seed=recipe.seed,
        workspace=workspace,
        dev_scores=lambda: network.scores(maker.as_they_are(dev)),
    )

    graph = Graph("forward", {"ids": (torch.ones(2, 3, dtype=torch.int64), ("batch", "length"))}, ("features",))
    # The act head only shapes the encoder; an act recipe fits its own on top.
    labels = {task: names for task, names in labels.items() if task != "act"}
    files = export(encoder, {"encoder.onnx": graph}) | {"tokenizer.json": tokenizer.to_str().encode()}
    for task in labels:
        files |= network.head(task).files(task)
    settings = {"network": description, "feature_width": encoder.feature_width, "window": recipe.window}
    settings |= {"tasks": list(labels), "min_confidence": recipe.min_confidence}
    folder = ModelFolder(EmotionTagger.KIND, settings, files | rehearsal_file(pools, "emotion", recipe.seed))
    # Calibration uses the exported encoder, since its int8 features are the ones that the heads will get.
    features = TextEncoder.shared(folder, threads=0).last_windows([example.text for example in dev])
    for task in labels:
        head = calibrated(network.head(task), features, [example.labels.get(task, "") for example in dev])
        folder = folder.updated(head.files(task))
    return folder


def _labels(
    task: str, examples: Sequence[Example], teacher: Teacher | None, start: LinearHead | None
) -> tuple[str, ...]:
    """Only emotions may be the user's own; the tagger acts on the names of risks and languages."""
    found = {example.labels[task] for example in examples if task in example.labels}
    found.update(start.labels if start else ())
    known = teacher.labels[task] if teacher and task in teacher.labels else None
    if known is None and task == "emotion":
        return tuple(sorted(found.union(*(example.more_emotions for example in examples))))
    known = known or TASK_LABELS[task]
    if unknown := found - set(known):
        raise InputError(f"The sources use the {task} label '{min(unknown)}': choose from {', '.join(known)}.")
    return known
