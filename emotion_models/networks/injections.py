"""Ways of telling the seq2seq network which emotion to express (the generation paper, section 4).

Where the paper gives each emotion a matrix, an injection holds that matrix's difference from the shared one, starting
at zero. The same functions can be learned, and any injection can join a network that was trained without it.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from emotion_models.decoding import PAD, START


@dataclass(frozen=True, kw_only=True)
class Sizes:
    n_emotions: int  # S
    n_outputs: int  # V
    vector_width: int  # E
    width: int  # D


class PerEmotion(nn.Module):
    """A linear map for each emotion."""

    def __init__(self, n_emotions: int, in_width: int, out_width: int) -> None:
        super().__init__()
        self.maps = nn.ModuleList(nn.Linear(in_width, out_width, bias=False) for _ in range(n_emotions))
        for parameter in self.parameters():
            nn.init.zeros_(parameter)

    def forward(self, inputs: Tensor, emotions: Tensor) -> Tensor:
        """[batch, ..., in] and [batch] -> [batch, ..., out]"""
        groups = [(emotions == emotion).nonzero()[:, 0] for emotion in range(len(self.maps))]
        # Each group gets a spare row, since ONNX Runtime gives an empty one the wrong shape.
        mapped = [
            linear(inputs.index_select(0, functional.pad(rows, (1, 0))))[1:]
            for linear, rows in zip(self.maps, groups, strict=True)
        ]
        return torch.cat(mapped).index_select(0, torch.cat(groups).argsort())


class Injection(nn.Module):
    """The places at which an emotion can enter. Each leaves its first argument as it is, unless overridden."""

    acts_on_encoder = False

    def source(self, vectors: Tensor, ids: Tensor, emotions: Tensor) -> tuple[Tensor, Tensor]:
        """[batch, length, E] and its ids [batch, length]"""
        return vectors, ids

    def previous(self, vectors: Tensor, ids: Tensor, emotions: Tensor) -> Tensor:
        """The decoder's input [batch, steps, E] and its ids [batch, steps]"""
        return vectors

    def gates(self, gates: Tensor, emotions: Tensor) -> Tensor:
        """[batch, steps, 4 D], before their activations"""
        return gates

    def keys(self, keys: Tensor, memory: Tensor, emotions: Tensor) -> Tensor:
        """What attention scores [batch, length, D], which is a map of `memory`"""
        return keys

    def combination(self, combined: Tensor, joined: Tensor, emotions: Tensor) -> Tensor:
        """The attentional vector before its tanh [batch, D], a map of context and state `joined` [batch, 2 D]"""
        return combined

    def output(self, outputs: Tensor, emotions: Tensor) -> Tensor:
        """[count, D], on the way to the vocabulary"""
        return outputs

    def logits(self, logits: Tensor, outputs: Tensor, emotions: Tensor) -> Tensor:
        """[count, V], a map of `outputs` [count, D]"""
        return logits


class EmotionToken(Injection):
    """S E parameters. The paper counts none, since it takes the tokens for part of the vocabulary."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.vectors = nn.Embedding(sizes.n_emotions, sizes.vector_width)


class EncBef(EmotionToken):
    """An emotion token before the message."""

    acts_on_encoder = True

    def source(self, vectors: Tensor, ids: Tensor, emotions: Tensor) -> tuple[Tensor, Tensor]:
        return torch.cat([self.vectors(emotions)[:, None], vectors], dim=1), functional.pad(ids, (1, 0), value=START)


class EncAft(EmotionToken):
    """An emotion token after the message, and before the padding."""

    acts_on_encoder = True

    def source(self, vectors: Tensor, ids: Tensor, emotions: Tensor) -> tuple[Tensor, Tensor]:
        ids, vectors = functional.pad(ids, (0, 1), value=PAD), functional.pad(vectors, (0, 0, 0, 1))
        place = (ids == PAD).long().cumsum(1) == 1
        return torch.where(place[:, :, None], self.vectors(emotions)[:, None], vectors), ids.masked_fill(place, START)


class DecStart(EmotionToken):
    """Eq. 9: an emotion token in place of the start token."""

    def previous(self, vectors: Tensor, ids: Tensor, emotions: Tensor) -> Tensor:
        return torch.where((ids == START)[:, :, None], self.vectors(emotions)[:, None], vectors)


class DecRep(Injection):
    """Eq. 8: an emotion vector at every step. Adding it to the four gates equals joining one to the input. 4 D S"""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.vectors = nn.Embedding(sizes.n_emotions, 4 * sizes.width)
        nn.init.normal_(self.vectors.weight, std=0.3)

    def gates(self, gates: Tensor, emotions: Tensor) -> Tensor:
        injected: Tensor = gates + self.vectors(emotions)[:, None]
        return injected


class DecTrans(Injection):
    """Eq. 10: the emotion's matrix transforms the output before its projection. D D S"""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.change = PerEmotion(sizes.n_emotions, sizes.width, sizes.width)

    def output(self, outputs: Tensor, emotions: Tensor) -> Tensor:
        transformed: Tensor = outputs + self.change(outputs, emotions)
        return transformed


class DecProj(Injection):
    """Eq. 11: each emotion has its own projection to the vocabulary. V D S"""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.change = PerEmotion(sizes.n_emotions, sizes.width, sizes.n_outputs)

    def logits(self, logits: Tensor, outputs: Tensor, emotions: Tensor) -> Tensor:
        projected: Tensor = logits + self.change(outputs, emotions)
        return projected


class EncAtt(Injection):
    """Eq. 12: each emotion has its own attention matrix, inside a tanh. D D S"""

    acts_on_encoder = True

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.change = PerEmotion(sizes.n_emotions, sizes.width, sizes.width)

    def keys(self, keys: Tensor, memory: Tensor, emotions: Tensor) -> Tensor:
        return torch.tanh(keys + self.change(memory, emotions))


class EncAttCode(Injection):
    """Enc-att as its authors coded it: no tanh, and the matrix that combines context and state differs too. 3 D D S"""

    acts_on_encoder = True

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.key_change = PerEmotion(sizes.n_emotions, sizes.width, sizes.width)
        self.out_change = PerEmotion(sizes.n_emotions, 2 * sizes.width, sizes.width)

    def keys(self, keys: Tensor, memory: Tensor, emotions: Tensor) -> Tensor:
        changed: Tensor = keys + self.key_change(memory, emotions)
        return changed

    def combination(self, combined: Tensor, joined: Tensor, emotions: Tensor) -> Tensor:
        changed: Tensor = combined + self.out_change(joined, emotions)
        return changed


INJECTIONS = {
    "enc-bef": EncBef,
    "enc-aft": EncAft,
    "dec-rep": DecRep,
    "dec-start": DecStart,
    "dec-trans": DecTrans,
    "dec-proj": DecProj,
    "enc-att": EncAtt,
    "enc-att-code": EncAttCode,
}
