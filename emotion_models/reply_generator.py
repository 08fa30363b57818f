"""The bare emotion-injected generator. It has no guards: bots use `Responder`."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from emotion_models.decoding import TOP_K, Chooser, Hypothesis, StatePair, Step, beam, decode, guided, sampler
from emotion_models.devices import CPU, resolve_device
from emotion_models.echo import Echoes
from emotion_models.errors import InputError
from emotion_models.folder import FolderPath, ModelFolder
from emotion_models.grounding import Lexicon
from emotion_models.labels import NEUTRAL, require_one_of
from emotion_models.linear_head import softmax
from emotion_models.onnx_session import OnnxRuntime
from emotion_models.prediction import Array
from emotion_models.situations import Situations
from emotion_models.text import as_list, normalise
from emotion_models.vocabulary import Vocabulary, names_in, padded

BATCH_SIZE = 64
DECODINGS = ("greedy", "beam", "sample")
TEMPERATURE = 0.8
MIN_SHARE = 0.1
MAX_GUIDANCE = 10
N_STOCK_SAMPLES = 24

Turns = Sequence[str]


class Runtime(Protocol):
    """The two methods of the `Seq2seq` network."""

    def encode(self, source: Array, emotions: Array) -> Sequence[Any]: ...

    def step(self, previous: Array, state: Any, emotions: Array, *parts: Any) -> Sequence[Any]: ...


@dataclass(frozen=True)
class Candidate:
    text: str
    score: float  # from the generator, the mean log probability of its tokens
    n_tokens: int = 0


class ReplyGenerator:
    KIND = "generator"

    def __init__(self, folder: ModelFolder, runtime: Runtime | None = None) -> None:
        self.emotions: tuple[str, ...] = tuple(folder.settings["emotions"])
        self.situations = Situations(dict(folder.settings["situations"]))
        self.echoes = Echoes(folder.settings["leads"])
        self.lexicon = Lexicon.read(folder)
        self.vocabulary = Vocabulary.read(folder)
        self._runtime = runtime or OnnxRuntime(folder)
        self._knows_phrasebook = bool(folder.settings["leads"])
        self._stock: dict[tuple[int, str], list[Candidate]] = {}

    @classmethod
    def load(cls, folder: FolderPath | None = None, *, device: str = CPU, threads: int = 1) -> "ReplyGenerator":
        """Load a model folder, or the shipped model."""
        model, device = ModelFolder.read(cls.KIND, folder), resolve_device(device)
        if device == CPU:
            return cls(model, OnnxRuntime(model, threads))
        from emotion_models.networks.torch_runtime import TorchRuntime

        return cls(model, TorchRuntime(model, device))

    def generate(
        self,
        messages: Iterable[str | Turns],
        emotion: str = NEUTRAL,
        *,
        decoding: str = "greedy",
        beam_size: int = 4,
        guidance: float = 0,
        seed: int | None = None,
    ) -> list[str]:
        """A reply to each message, which is a text or a list of turns, oldest first.

        `guidance` above 0 favours the words that set the emotion apart from neutral, at twice the cost.
        """
        require_one_of(emotion, self.emotions, "emotion")
        size = beam_size if require_one_of(decoding, DECODINGS, "decoding") == "beam" else 1
        if type(size) is not int or not 1 <= size <= TOP_K:
            raise InputError(f"beam_size must be a whole number from 1 to {TOP_K}, not {size!r}.")
        if type(guidance) not in (int, float) or not 0 <= guidance <= MAX_GUIDANCE:
            raise InputError(f"guidance must be a number from 0 to {MAX_GUIDANCE}, not {guidance!r}.")
        if guidance and NEUTRAL not in self.emotions:
            raise InputError("guidance needs a generator that has learned neutral replies.")
        everything = [[one] if isinstance(one, str) else one for one in as_list(messages)]
        replies = []
        for start in range(0, len(everything), BATCH_SIZE):
            batch = everything[start : start + BATCH_SIZE]
            rngs = [_rng(seed, turns, emotion) for turns in batch if decoding == "sample"]
            choose = sampler(rngs, 1, TEMPERATURE, MIN_SHARE) if rngs else beam(size)
            groups = self.decode(batch, [emotion] * len(batch), choose, size, guidance)
            for turns, group in zip(batch, groups, strict=True):
                best = max(group, key=lambda one: (one.is_complete, one.mean_log_probability))
                replies.append(self.vocabulary.text(best.ids, _names(turns)))
        return replies

    def situation_chances(self, conversations: Sequence[Turns]) -> Array:
        """[conversations, situations]. A model with no situations has one column."""
        if not (conversations and self.situations.names):
            return np.ones((len(conversations), 1))
        source = padded([self.vocabulary.source(one) for one in conversations])
        return _chances(self._runtime.encode(source, np.zeros(len(source), np.int64)))

    def sample(
        self,
        conversations: Sequence[Turns],
        emotions: Sequence[str],
        count: int,
        seed: int | None,
        situations: Sequence[int] = (),
    ) -> list[list[Candidate]]:
        """For each conversation, the distinct, finished replies among `count` random ones."""
        rngs = [_rng(seed, turns, emotion) for turns, emotion in zip(conversations, emotions, strict=True)]
        groups = self.decode(
            conversations, emotions, sampler(rngs, count, TEMPERATURE, MIN_SHARE), count, situations=situations
        )
        candidates = []
        for turns, group in zip(conversations, groups, strict=True):
            names = _names(turns)
            scores = {tuple(one.ids): one.mean_log_probability for one in group if one.is_complete}
            candidates.append(
                [Candidate(self.vocabulary.text(ids, names), score, len(ids) + 1) for ids, score in scores.items()]
            )
        return candidates

    def stock_replies(self, situation: int, emotion: str) -> list[Candidate]:
        """What it says to a blank message in that situation, if it learned from a phrasebook."""
        if self._knows_phrasebook and (situation, emotion) not in self._stock:
            (self._stock[situation, emotion],) = self.sample([[""]], [emotion], N_STOCK_SAMPLES, 0, [situation])
        return self._stock.get((situation, emotion), [])

    def decode(
        self,
        conversations: Sequence[Turns],
        emotions: Sequence[str],
        choose: Chooser,
        count: int,
        guidance: float = 0,
        situations: Sequence[int] = (),
    ) -> list[list[Hypothesis]]:
        """`count` hypotheses for each conversation, all in one batch. `situations` overrules the network's guesses."""
        if not conversations:
            return []
        source = padded([self.vocabulary.source(one) for one in conversations])
        step, state = self._begin(source, emotions, count, situations)
        if guidance:
            plain_step, plain_state = self._begin(source, [NEUTRAL] * len(source), count, situations)
            step, state = guided(step, plain_step, guidance), StatePair(state, plain_state)
        hypotheses = decode(step, state, self.vocabulary.max_tokens, choose)
        return [hypotheses[start : start + count] for start in range(0, len(hypotheses), count)]

    def _begin(self, source: Array, emotions: Sequence[str], count: int, situations: Sequence[int]) -> tuple[Step, Any]:
        numbers = np.array([self.emotions.index(emotion) for emotion in emotions], np.int64)
        first, *parts = self._runtime.encode(source, numbers)
        if self.situations.names:
            told = list(situations) or self.situations.likeliest(_chances(parts))
            parts[-1] = np.eye(len(self.situations.names), dtype=np.float32)[told]
        rows = np.arange(len(source)).repeat(count)
        return lambda previous, state: self._runtime.step(previous, state, numbers[rows], *parts), first[rows]


def require_seed(seed: int | None) -> int | None:
    if seed is not None and (type(seed) is not int or seed < 0):
        raise InputError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
    return seed


def _rng(seed: int | None, turns: Turns, emotion: str) -> np.random.Generator:
    """A seed gives each message its own draws, wherever it stands in a batch."""
    if require_seed(seed) is None:
        return np.random.default_rng()
    return np.random.default_rng([seed or 0, zlib.crc32(normalise(f"{emotion} {''.join(turns[-1:])}").encode())])


def _chances(encoded: Sequence[Any]) -> Array:
    """Of each situation. A list is what an array and a tensor on any device can both become."""
    return softmax(np.array(encoded[-1].tolist()))


def _names(turns: Turns) -> dict[str, str]:
    return names_in(normalise("".join(turns[-1:])))
