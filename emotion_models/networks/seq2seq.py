"""The generation paper's LSTM encoder-decoder with global attention (section 3)."""

import torch
from torch import Tensor, nn

from emotion_models.decoding import PAD
from emotion_models.networks.injections import DecRep


class Seq2seq(nn.Module):
    """One embedding table serves the encoder, the decoder and the output layer."""

    def __init__(self, *, n_tokens: int, n_emotions: int, width: int, n_encoder_layers: int, drop_prob: float) -> None:
        super().__init__()
        self.tokens = nn.Embedding(n_tokens, width)
        nn.init.normal_(self.tokens.weight, std=width**-0.5)
        self.input_scale = width**0.5
        self.dropout = nn.Dropout(drop_prob)
        self.encoder = nn.LSTM(width, width, n_encoder_layers, batch_first=True)
        self.bridge = nn.Linear(width, 2 * width)
        self.input_gates = nn.Linear(width, 4 * width)
        self.state_gates = nn.Linear(width, 4 * width, bias=False)
        self.injection = DecRep(width, n_emotions)
        self.attention_in = nn.Linear(width, width, bias=False)
        self.attention_out = nn.Linear(2 * width, width)
        self.to_vector = nn.Linear(width, width)
        self.token_bias = nn.Parameter(torch.zeros(n_tokens))

    def encode(self, source: Tensor) -> tuple[Tensor, Tensor]:
        """Eq. 1 and 2. Ids padded on the right [batch, length] -> memory [batch, length, width] and the decoder's
        first state [batch, 2 * width], which comes from the last word and not from the padding."""
        memory, _ = self.encoder(self._embed(source))
        last = (source != PAD).sum(1) - 1
        at_last = torch.arange(source.shape[1], device=source.device) == last[:, None]
        return memory, torch.tanh(self.bridge((memory * at_last[:, :, None]).sum(1)))

    def step(
        self, previous: Tensor, state: Tensor, memory: Tensor, source: Tensor, emotions: Tensor
    ) -> tuple[Tensor, Tensor]:
        """One step of decoding. Previous tokens [batch] -> logits [batch, tokens] and the next state."""
        output, state = self._advance(self.input_gates(self._embed(previous)), state, memory, source, emotions)
        return self.logits(output), state

    def forward(self, source: Tensor, previous: Tensor, emotions: Tensor) -> Tensor:
        """Teacher forcing. Previous tokens [batch, steps] -> outputs [batch, steps, width], for `logits`."""
        memory, state = self.encode(source)
        outputs = []
        for gates in self.input_gates(self._embed(previous)).unbind(1):
            output, state = self._advance(gates, state, memory, source, emotions)
            outputs.append(output)
        return torch.stack(outputs, dim=1)

    def logits(self, outputs: Tensor) -> Tensor:
        """Eq. 6. [count, width] -> [count, tokens]"""
        return nn.functional.linear(self.to_vector(self.dropout(outputs)), self.tokens.weight, self.token_bias)

    def _embed(self, ids: Tensor) -> Tensor:
        vectors: Tensor = self.dropout(self.tokens(ids) * self.input_scale)
        return vectors

    def _advance(
        self, gates: Tensor, state: Tensor, memory: Tensor, source: Tensor, emotions: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Eq. 3 to 5 as the authors coded them: the attentional vector is both the output and the next hidden state."""
        hidden, cell = state.chunk(2, dim=1)
        enter, forget, candidate, leave = self.injection(gates + self.state_gates(hidden), emotions).chunk(4, dim=1)
        cell = forget.sigmoid() * cell + enter.sigmoid() * candidate.tanh()
        hidden = leave.sigmoid() * cell.tanh()
        scores = (memory * self.attention_in(hidden)[:, None]).sum(2).masked_fill(source == PAD, -1e9)
        context = (scores.softmax(1)[:, :, None] * memory).sum(1)
        output = torch.tanh(self.attention_out(torch.cat([context, hidden], dim=1)))
        return output, torch.cat([output, cell], dim=1)
