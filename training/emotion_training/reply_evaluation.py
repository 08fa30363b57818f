"""Asks generators for every emotion on held-out messages, and scores what they say."""

import argparse
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tqdm import tqdm

from emotion_models import EmotionTagger, ReplyGenerator
from emotion_models.decoding import beam
from emotion_models.devices import CPU
from emotion_models.errors import InputError
from emotion_models.folder import ModelFolder
from emotion_models.labels import NEUTRAL
from emotion_models.networks.torch_runtime import TorchRuntime, stored_network
from emotion_models.text_encoder import TextEncoder
from emotion_training.corpora.catalogue import CORPORA
from emotion_training.corpora.pairs import clean_pairs
from emotion_training.corpora.sources import dev_examples
from emotion_training.corpora.user_files import read_examples
from emotion_training.generator_data import Batcher, Dialogues
from emotion_training.generator_training import mean_losses, perplexity
from emotion_training.recipes import GeneratorRecipe, read_recipe
from emotion_training.reply_scores import EMBEDDER, Relevance, Replies, Variety, Verdicts
from emotion_training.workspace import Workspace

# A system that ignores the message altogether. Whatever it scores, a metric gives away for nothing.
CANNED = {
    "anger": "I am so angry and furious about this.",
    "disgust": "That is disgusting and gross.",
    "fear": "I am so scared and afraid.",
    "joy": "I am so happy, what a fun day!",
    "sadness": "I am so sad that I could cry.",
    "surprise": "Wow, what a surprise!",
    "love": "I love you so much.",
    "thankfulness": "Thank you, I am so grateful.",
    "guilt": "I am sorry, I feel so guilty.",
}
# The message of the paper's Fig. 4.
ATTENDED_MESSAGE = "You scared me today at the hotel."
N_SHOWN = 3


@dataclass(frozen=True)
class HeatMap:
    source: list[str]
    reply: list[str]
    weights: list[list[float]]  # [reply, source]


@dataclass(frozen=True)
class Result:
    by_tagger: Verdicts
    by_judge: Verdicts | None
    variety: Variety
    relevance: float
    shuffled_relevance: float
    samples: dict[str, dict[str, str]]  # message -> emotion -> reply
    perplexity: float | None = None
    parameters: int | None = None
    emotion_parameters: int | None = None
    attention: dict[str, HeatMap] = field(default_factory=dict)


class Evaluation:
    def __init__(
        self, recipe: GeneratorRecipe, workspace: Workspace, dialogues: Dialogues, options: argparse.Namespace
    ) -> None:
        self._device, self.decoding, self.guidance = workspace.device, options.decoding, options.guidance
        self._test = dialogues.held_out("test")
        self.messages = _messages(recipe, workspace.data, options.on, options.messages or recipe.test_messages)
        tagger = ModelFolder.read(EmotionTagger.KIND, workspace.model_of(recipe.tagger))
        self._tagger = EmotionTagger(tagger, 0, TextEncoder.shared(tagger, 0, workspace.device))
        self._judge: EmotionTagger | None = None
        self.judge_accuracy: float | None = None
        if recipe.judge:
            self._judge, self.judge_accuracy = _judge(recipe.judge, workspace)
        self._relevance = Relevance(options.embedder or EMBEDDER, workspace.device)

    def of_model(self, folder: ModelFolder) -> Result:
        generator = self._generator(folder)
        emotions = _asked_for(generator)
        replies = {
            emotion: generator.generate(self.messages, emotion, decoding=self.decoding, guidance=self.guidance, seed=0)
            for emotion in tqdm(emotions, "replying", delay=2, mininterval=5)
        }
        network = stored_network(folder).to(self._device)
        batches = Batcher(generator.vocabulary, generator.emotions, network.n_outputs, 2000)(
            self._test, random.Random(0)
        )
        return replace(
            self.of_replies(replies),
            perplexity=perplexity(mean_losses(network, batches)[0]) if batches else None,
            parameters=sum(one.numel() for one in network.parameters()),
            emotion_parameters=sum(one.numel() for one in network.injections.parameters()),
            attention={emotion: _heat_map(generator, emotion, network.injections) for emotion in emotions},
        )

    def without_conditioning(self, folder: ModelFolder) -> Result:
        """The model is always told the same label, whatever emotion it is scored for."""
        generator = self._generator(folder)
        told = NEUTRAL if NEUTRAL in generator.emotions else generator.emotions[0]
        replies = generator.generate(self.messages, told, decoding=self.decoding, seed=0)
        return self.of_replies(dict.fromkeys(_asked_for(generator), replies))

    def canned(self) -> Result:
        return self.of_replies({emotion: [text] * len(self.messages) for emotion, text in CANNED.items()})

    def of_replies(self, replies: Replies) -> Result:
        shown = range(min(N_SHOWN, len(self.messages)))
        return Result(
            Verdicts.of(self._tagger, replies),
            Verdicts.of(self._judge, replies) if self._judge else None,
            Variety.of(replies),
            *self._relevance.against_shuffled(self.messages, replies),
            {self.messages[at]: {emotion: texts[at] for emotion, texts in replies.items()} for at in shown},
        )

    def _generator(self, folder: ModelFolder) -> ReplyGenerator:
        return ReplyGenerator(folder, None if self._device == CPU else TorchRuntime(folder, self._device))


def _asked_for(generator: ReplyGenerator) -> list[str]:
    """As in the paper, the non-emotion is trained but not scored."""
    if not (emotions := [emotion for emotion in generator.emotions if emotion != NEUTRAL]):
        raise InputError("This generator has learned no emotion but neutral, so there is nothing to score.")
    return emotions


def _messages(recipe: GeneratorRecipe, data: Path, source: str | None, count: int) -> list[str]:
    if source is None:
        texts = [pair.text for _, pair in clean_pairs(recipe, data, "test")]
    else:
        texts = [
            one.text for one in (CORPORA[source](data, "test") if source in CORPORA else read_examples(Path(source)))
        ]
    if len(texts := list(dict.fromkeys(texts))) < 2:
        raise InputError("There are fewer than two held-out messages: name a file of messages with --on.")
    return random.Random(0).sample(texts, min(count, len(texts)))


def _judge(recipe: Path, workspace: Workspace) -> tuple[EmotionTagger, float]:
    """With its accuracy on the dev splits of its own sources. It runs in torch: BERT-sized models suffer in int8."""
    if not (path := workspace.runs / recipe.stem / "model").is_dir():
        raise InputError(f"The judge is not trained yet: run `python -m emotion_training.train {recipe}`.")
    folder = ModelFolder.read(EmotionTagger.KIND, path)
    judge = EmotionTagger(folder, 0, TextEncoder(folder, TorchRuntime(folder, workspace.device).features))
    known = dev_examples(read_recipe(recipe), workspace.data, lambda example: "emotion" in example.labels)
    if not known:
        raise InputError(f"The sources of {recipe} are too small to hold out text on which to test the judge.")
    found = judge.predict([example.text for example in known])
    n_right = sum(one.name == example.labels["emotion"] for one, example in zip(found, known, strict=True))
    return judge, n_right / len(known)


def _heat_map(generator: ReplyGenerator, emotion: str, injections: Mapping[str, object]) -> HeatMap:
    ((hypothesis,),) = generator.decode([[ATTENDED_MESSAGE]], [emotion], beam(1), 1)
    tokens: Sequence[str] = generator.vocabulary.tokens
    source = [tokens[index] for index in generator.vocabulary.source([ATTENDED_MESSAGE])]
    source = [f"<{emotion}>"] * ("enc-bef" in injections) + source + [f"<{emotion}>"] * ("enc-aft" in injections)
    return HeatMap(source, [tokens[index] for index in hypothesis.ids], hypothesis.attention.round(3).tolist())
