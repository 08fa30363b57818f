"""The generation paper's encoder-decoder with global attention (section 3).

The encoder is the paper's LSTM or a pretrained transformer. The decoder is always the paper's, and may also copy.
A network may also name the message's situation, such as grief or a win, and tell the decoder at every step.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from emotion_models.decoding import PAD, START, TOP_K, UNKNOWN
from emotion_models.networks.injections import INJECTIONS, Injection, Sizes
from emotion_models.networks.transformer import MASKED, TransformerStack

# The label that torch's cross-entropy ignores.
UNLABELLED = -100


class Encoded(NamedTuple):
    source: Tensor  # [messages, length]
    memory: Tensor  # [messages, length, width]
    keys: Tensor  # [messages, length, width]
    copy_keys: Tensor  # the same, or just `keys` where the network does not copy
    situations: Tensor  # [messages, situations] as logits, of which the decoder is told the highest; or one column


class Seq2seq(nn.Module):
    """The first `n_outputs` tokens can be generated. A network that copies can also take any token of the message."""

    def __init__(
        self,
        *,
        n_tokens: int,
        n_outputs: int,
        n_emotions: int,
        vector_width: int,
        width: int,
        injections: Sequence[str],
        drop_prob: float,
        tied: bool = False,
        copies: bool = False,
        n_situations: int = 0,
        n_lstm_layers: int = 1,
        transformer: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self.n_outputs, self.width, self.drop_prob, self.copies = n_outputs, width, drop_prob, copies
        self.tokens = nn.Embedding(n_tokens, vector_width)
        self.encoder = (
            TransformerStack(**transformer)
            if transformer
            else nn.LSTM(vector_width, width, n_lstm_layers, batch_first=True)
        )
        self.bridge = nn.Linear(width, 2 * width)
        self.input_norm = nn.LayerNorm(vector_width) if transformer else nn.Identity()
        self.input_gates = nn.Linear(vector_width, 4 * width)
        self.state_gates = nn.Linear(width, 4 * width, bias=False)
        self.attention_in = nn.Linear(width, width, bias=False)
        self.attention_out = nn.Linear(2 * width, width)
        self.copy_in = nn.Linear(width, width) if copies else None
        self.to_vector = nn.Linear(width, vector_width) if tied else None
        self.projection = None if tied else nn.Linear(width, n_outputs, bias=False)
        self.situation_head = nn.Linear(2 * width, n_situations) if n_situations else None
        self.situation_gates = nn.Embedding(n_situations, 4 * width) if n_situations else None
        if self.situation_gates:
            nn.init.normal_(self.situation_gates.weight, std=0.3)
        self.token_bias = nn.Parameter(torch.zeros(n_outputs))
        sizes = Sizes(n_emotions=n_emotions, n_outputs=n_outputs, vector_width=vector_width, width=width)
        self._injections: list[Injection] = [INJECTIONS[name](sizes) for name in injections]
        self.injections = nn.ModuleDict(dict(zip(injections, self._injections, strict=True)))

    def encode(self, source: Tensor, emotions: Tensor) -> tuple[Tensor, ...]:
        """Eq. 1 and 2. Ids padded on the right [messages, length] -> the first state [messages, 2 * width], then the
        parts of `Encoded`. Padding affects none of them."""
        vectors = self.tokens(source)
        for injection in self._injections:
            vectors, source = injection.source(vectors, source, emotions)
        is_real = source != PAD
        if isinstance(self.encoder, TransformerStack):
            memory = self.encoder.states(vectors, is_real)[-1]
            weights = is_real / is_real.sum(1, keepdim=True)
        else:
            memory = self.encoder(self._dropout(vectors))[0]
            weights = is_real & (is_real.long().cumsum(1) == is_real.sum(1, keepdim=True))
        memory = self._dropout(memory)
        keys = self.attention_in(memory)
        for injection in self._injections:
            keys = injection.keys(keys, memory, emotions)
        summary = (memory * weights[:, :, None]).sum(1)
        head = self.situation_head
        situations = head(torch.cat([summary, memory[:, 0]], dim=1)) if head else summary[:, :1]
        copy_keys = self.copy_in(memory) if self.copy_in else keys.clone()
        return torch.tanh(self.bridge(summary)), source, memory, keys, copy_keys, situations

    def step(self, previous: Tensor, state: Tensor, emotions: Tensor, *parts: Tensor) -> tuple[Tensor, ...]:
        """One step of decoding. Each message has the same number of rows, side by side.

        Previous tokens [rows] -> the likeliest next tokens [rows, TOP_K], best first, their log probabilities, the next
        state [rows, 2 * width] and the attention [rows, length].
        """
        encoded = Encoded(*parts)
        gates = self._gates(previous[:, None], emotions, encoded.situations.argmax(1))[:, 0]
        output, state, attention = self._advance(gates, state, emotions, encoded)
        logits = self._logits(output, emotions)
        unsayable = torch.zeros(self.n_outputs, device=logits.device)
        unsayable[[PAD, START, UNKNOWN]] = MASKED
        if self.copies:
            tokens, probabilities = self._top_with_copies(logits + unsayable, output, encoded)
        else:
            probabilities, tokens = (logits + unsayable).softmax(1).topk(min(TOP_K, self.n_outputs))
        return tokens, (probabilities + 1e-30).log(), state, attention

    def forward(
        self, source: Tensor, target: Tensor, emotions: Tensor, situations: Tensor, told: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Eq. 7, as categorical cross-entropy under teacher forcing. `target` [batch, steps + 1] runs from the start
        token to the end token. The decoder is `told` a situation [batch], or its own guess where that is `UNLABELLED`.

        Returns a loss for each token that is not padding, and one for each row's situation.
        """
        state, *parts = self._encode_once(source, emotions)
        encoded, steps = Encoded(*parts), []
        situation_losses = functional.cross_entropy(encoded.situations.float(), situations, reduction="none")
        told = torch.where(told == UNLABELLED, encoded.situations.argmax(1), told)
        for gates in self._gates(target[:, :-1], emotions, told).unbind(1):
            output, state, _ = self._advance(gates, state, emotions, encoded)
            steps.append(output)
        outputs, is_real = self._dropout(torch.stack(steps, dim=1)), target[:, 1:] != PAD
        rows, expected = is_real.nonzero()[:, 0], target[:, 1:][is_real]
        logits = self._logits(outputs[is_real], emotions[rows])
        if not self.copies:
            return functional.cross_entropy(logits, expected, reduction="none"), situation_losses
        copy_logits = self._copy_logits(outputs, encoded)[is_real]
        generated = logits.gather(1, expected.clamp(max=self.n_outputs - 1)[:, None])
        is_right = torch.cat([expected[:, None] < self.n_outputs, encoded.source[rows] == expected[:, None]], dim=1)
        right = torch.cat([generated, copy_logits], dim=1).float().masked_fill(~is_right, MASKED)
        return torch.cat([logits, copy_logits], dim=1).float().logsumexp(1) - right.logsumexp(1), situation_losses

    def _encode_once(self, source: Tensor, emotions: Tensor) -> tuple[Tensor, ...]:
        """As `encode`, but neighbours with the same message share one pass."""
        is_new = (source[1:] != source[:-1]).any(1)
        if any(injection.acts_on_encoder for injection in self._injections):
            is_new |= emotions[1:] != emotions[:-1]
        if is_new.all():
            return self.encode(source, emotions)
        is_new = functional.pad(is_new, (1, 0), value=True)
        rows = is_new.cumsum(0) - 1
        return tuple(part.index_select(0, rows) for part in self.encode(source[is_new], emotions[is_new]))

    def _dropout(self, values: Tensor) -> Tensor:
        return functional.dropout(values, self.drop_prob, self.training)

    def _gates(self, previous: Tensor, emotions: Tensor, situations: Tensor) -> Tensor:
        """The part of Eq. 5 that does not wait for the state. [rows, steps] -> [rows, steps, 4 * width]"""
        vectors = self.input_norm(self.tokens(previous))
        for injection in self._injections:
            vectors = injection.previous(vectors, previous, emotions)
        gates: Tensor = self.input_gates(self._dropout(vectors))
        for injection in self._injections:
            gates = injection.gates(gates, emotions)
        if self.situation_gates:
            by_message = gates.reshape(situations.shape[0], -1, 4 * self.width)
            gates = (by_message + self.situation_gates(situations)[:, None]).reshape(gates.shape)
        return gates

    def _advance(self, gates: Tensor, state: Tensor, emotions: Tensor, encoded: Encoded) -> tuple[Tensor, ...]:
        """Eq. 3 to 5 as the authors coded them: the attentional vector is both the output and the next hidden state."""
        hidden, cell = torch.split(state, self.width, dim=1)
        enter, forget, candidate, leave = (gates + self.state_gates(hidden)).split(self.width, dim=1)
        cell = forget.sigmoid() * cell + enter.sigmoid() * candidate.tanh()
        hidden = leave.sigmoid() * cell.tanh()
        scores = self._by_message(hidden, encoded) @ encoded.keys.transpose(1, 2)
        attention = scores.masked_fill((encoded.source == PAD)[:, None], MASKED).softmax(2)
        joined = torch.cat([(attention @ encoded.memory).flatten(0, 1), hidden], dim=1)
        combined = self.attention_out(joined)
        for injection in self._injections:
            combined = injection.combination(combined, joined, emotions)
        output = combined.tanh()
        return output, torch.cat([output, cell], dim=1), attention.flatten(0, 1)

    def _logits(self, outputs: Tensor, emotions: Tensor) -> Tensor:
        """Eq. 6. [count, width] -> [count, n_outputs]"""
        for injection in self._injections:
            outputs = injection.output(outputs, emotions)
        if self.projection:
            logits = functional.linear(outputs, self.projection.weight, self.token_bias)
        else:
            assert self.to_vector
            vectors = self.to_vector(outputs) * self.tokens.embedding_dim**-0.5
            logits = functional.linear(vectors, self.tokens.weight, self.token_bias)
        for injection in self._injections:
            logits = injection.logits(logits, outputs, emotions)
        return logits

    def _copy_logits(self, outputs: Tensor, encoded: Encoded) -> Tensor:
        """[messages, count, width] -> [messages, count, length]. Special tokens are never copied."""
        scores = outputs @ encoded.copy_keys.transpose(1, 2)
        return scores.masked_fill((encoded.source <= UNKNOWN)[:, None], MASKED)

    def _top_with_copies(self, logits: Tensor, outputs: Tensor, encoded: Encoded) -> tuple[Tensor, Tensor]:
        """One softmax covers the vocabulary and the message's positions. Slots that hold the same token are added."""
        source, copy_logits = encoded.source, self._copy_logits(self._by_message(outputs, encoded), encoded)
        first_place = (source[:, :, None] == source[:, None]).float().argmax(2)
        slots = torch.where(source < self.n_outputs, source, self.n_outputs + first_place)
        slots, source = (one[:, None].expand_as(copy_logits).flatten(0, 1) for one in (slots, source))
        shares = torch.cat([logits, copy_logits.flatten(0, 1)], dim=1).softmax(1)
        generated, copied = shares[:, : self.n_outputs], shares[:, self.n_outputs :]
        merged = torch.cat([generated, torch.zeros_like(copied)], dim=1).scatter_add(1, slots, copied)
        probabilities, top = merged.topk(min(TOP_K, self.n_outputs))
        return torch.where(
            top < self.n_outputs, top, source.gather(1, (top - self.n_outputs).clamp(min=0))
        ), probabilities

    def _by_message(self, rows: Tensor, encoded: Encoded) -> Tensor:
        """[rows, width] -> [messages, rows of each, width]"""
        return rows.reshape(encoded.source.shape[0], -1, self.width)
