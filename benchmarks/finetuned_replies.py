"""Fine-tunes a pretrained encoder-decoder on a generator recipe's pairs, and writes its reply to each message.

The emotion is named before the message, as in the paper's Enc-bef, and is the one that `Responder` would choose. Needs
`transformers`, which is not one of the project's dependencies.
"""

import random
from pathlib import Path

import torch
from common import RECIPES, parser_with_data
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from emotion_models import ActClassifier, EmotionTagger
from emotion_models.reply_emotions import reply_emotion
from emotion_training.generator_data import Dialogues
from emotion_training.loop import fit
from emotion_training.recipes import Optimiser, read_generator_recipe
from emotion_training.workspace import Workspace

BATCH_SIZE = 32
MAX_TOKENS = 64
IGNORED = -100


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("messages", type=Path, help="one a line")
    parser.add_argument("replies", type=Path, help="the file to write")
    parser.add_argument("--model", default="google/flan-t5-small")
    parser.add_argument("--pairs", type=int, default=30_000)
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    options = parser.parse_args()
    workspace = Workspace(options.data, options.runs, Path(options.model).name)
    dialogues = Dialogues(read_generator_recipe(RECIPES / "generator.yml"), workspace)
    tokenizer = AutoTokenizer.from_pretrained(options.model, truncation_side="left")
    # One short pass needs no dropout, whose masks are slow on a CPU.
    model = AutoModelForSeq2SeqLM.from_pretrained(options.model, dropout_rate=0)
    model.shared.requires_grad_(False)

    def tokens(texts: list[str]) -> dict:
        return tokenizer(texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")

    def epoch(rng: random.Random) -> list[list[tuple[str, str]]]:
        pairs = rng.sample(dialogues.epoch(rng), options.pairs)
        rows = [(f"{emotion}: {' '.join([*one.earlier, one.text])}", one.reply) for _, one, emotion, _ in pairs]
        rows.sort(key=lambda row: (len(row[0]) // 20, len(row[1])))
        batches = [rows[at : at + BATCH_SIZE] for at in range(0, len(rows), BATCH_SIZE)]
        return rng.sample(batches, len(batches))

    def loss_of(batch: list[tuple[str, str]]) -> torch.Tensor:
        source, target = (tokens(list(texts)) for texts in zip(*batch, strict=True))
        return model(**source, labels=target["input_ids"].masked_fill(target["attention_mask"] == 0, IGNORED)).loss

    settings = Optimiser(epochs=1, learning_rate=1e-3)
    fit(model, epoch, loss_of, settings=settings, seed=0, workspace=workspace, dev_scores=dict)
    messages = options.messages.read_text("utf-8").splitlines()
    readings = zip(
        messages, EmotionTagger.load().predict(messages), ActClassifier.load().predict(messages), strict=True
    )
    prompts = [f"{reply_emotion(emotion.name, act.name)}: {message}" for message, emotion, act in readings]
    with options.replies.open("w", encoding="utf-8") as file:
        for at in range(0, len(prompts), BATCH_SIZE):
            ids = model.generate(**tokens(prompts[at : at + BATCH_SIZE]), max_new_tokens=MAX_TOKENS)
            print(*tokenizer.batch_decode(ids, skip_special_tokens=True), sep="\n", file=file)


if __name__ == "__main__":
    main()
