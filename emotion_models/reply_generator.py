"""The bare emotion-injected generator. It has no guards: bots use `Responder`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from emotion_models.decoding import END, PAD, Hypothesis, Sampling, decode
from emotion_models.folder import FolderPath, ModelFolder
from emotion_models.grounding import TOPIC_WORDS
from emotion_models.labels import NEUTRAL, require_one_of
from emotion_models.onnx_session import open_session
from emotion_models.prediction import Array
from emotion_models.text import as_list, normalise

BATCH_SIZE = 64


@dataclass(frozen=True)
class Candidate:
    text: str
    mean_log_probability: float


def source_ids(tokenizer: Tokenizer, message: str, max_tokens: int) -> list[int]:
    """The end of the message, in lower case since people's use of capitals says little."""
    return [*tokenizer.encode(normalise(message).lower()).ids[-max_tokens:], END]


def padded(sequences: Sequence[Sequence[int]]) -> Array:
    length = max(map(len, sequences))
    return np.array([[*ids, *[PAD] * (length - len(ids))] for ids in sequences], np.int64)


class ReplyGenerator:
    KIND = "generator"

    def __init__(self, folder: ModelFolder) -> None:
        self.emotions: tuple[str, ...] = tuple(folder.settings["emotions"])
        self.topic_words = frozenset(folder.json(TOPIC_WORDS))
        self._max_tokens: int = folder.settings["max_tokens"]
        self._tokenizer = Tokenizer.from_str(folder.files["tokenizer.json"].decode())
        self._encoder, self._decoder = open_session(folder, "encoder.onnx"), open_session(folder, "decoder.onnx")

    @classmethod
    def load(cls, folder: FolderPath | None = None) -> "ReplyGenerator":
        """Load a model folder, or the shipped model."""
        return cls(ModelFolder.read(cls.KIND, folder))

    def generate(self, messages: Iterable[str], emotion: str = NEUTRAL) -> list[str]:
        """The greedy reply to each message."""
        require_one_of(emotion, self.emotions, "emotion")
        texts = as_list(messages)
        batches = (texts[start : start + BATCH_SIZE] for start in range(0, len(texts), BATCH_SIZE))
        return [self._text(hypothesis) for batch in batches for hypothesis in self._decode(batch, emotion)]

    def sample(self, message: str, emotion: str, count: int, rng: np.random.Generator) -> list[Candidate]:
        """The distinct, finished replies among `count` random ones."""
        hypotheses = self._decode([message], require_one_of(emotion, self.emotions, "emotion"), count, Sampling(rng))
        scores = {self._text(one): one.mean_log_probability for one in hypotheses if one.is_complete}
        return [Candidate(*item) for item in scores.items()]

    def _decode(
        self, messages: Sequence[str], emotion: str, copies: int = 1, sampling: Sampling | None = None
    ) -> list[Hypothesis]:
        source = padded([source_ids(self._tokenizer, message, self._max_tokens) for message in messages])
        encoded = self._encoder.run(None, {"source": source})
        source, memory, first_state = (np.repeat(array, copies, axis=0) for array in (source, *encoded))
        fixed = {
            "memory": memory,
            "source": source,
            "emotions": np.full(len(source), self.emotions.index(emotion), np.int64),
        }

        def step(previous: Array, state: Array) -> tuple[Array, Array]:
            logits, state = self._decoder.run(None, {"previous": previous, "state": state, **fixed})
            return logits, state

        return decode(step, first_state, self._max_tokens, sampling)

    def _text(self, hypothesis: Hypothesis) -> str:
        return str(self._tokenizer.decode(hypothesis.ids).strip())
