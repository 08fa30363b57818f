"""A BERT-style encoder, which takes the weights of MiniLM, DistilBERT and RoBERTa alike."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from emotion_models.networks.pooling import AttentionPooling

# A score that softmax turns into zero, and that half precision can hold.
MASKED = -3e4


class TransformerLayer(nn.Module):
    def __init__(self, width: int, n_heads: int, inner_width: int, epsilon: float) -> None:
        super().__init__()
        self.n_heads, self.head_width = n_heads, width // n_heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.attention_out = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, epsilon)
        self.expand = nn.Linear(width, inner_width)
        self.contract = nn.Linear(inner_width, width)
        self.out_norm = nn.LayerNorm(width, epsilon)

    def forward(self, states: Tensor, is_real: Tensor | None) -> Tensor:
        """[batch, length, width] -> the same. `is_real` [batch, length] is false on padding, if there is any."""
        batch, length, _ = states.shape
        heads = self.query_key_value(states).view(batch, length, 3 * self.n_heads, self.head_width).transpose(1, 2)
        query, key, value = heads.split(self.n_heads, dim=1)
        scores = query @ key.transpose(2, 3) * self.head_width**-0.5
        weights = (scores if is_real is None else scores.masked_fill(~is_real[:, None, None], MASKED)).softmax(-1)
        states = self.attention_norm(states + self.attention_out((weights @ value).transpose(1, 2).flatten(2)))
        output: Tensor = self.out_norm(states + self.contract(functional.gelu(self.expand(states))))
        return output


class TransformerStack(nn.Module):
    """Everything above the token vectors."""

    def __init__(
        self, *, n_positions: int, width: int, n_layers: int, n_heads: int, inner_width: int, epsilon: float
    ) -> None:
        super().__init__()
        self.positions = nn.Parameter(torch.zeros(n_positions, width))
        self.norm = nn.LayerNorm(width, epsilon)
        self.layers = nn.ModuleList(TransformerLayer(width, n_heads, inner_width, epsilon) for _ in range(n_layers))

    def states(self, vectors: Tensor, is_real: Tensor | None = None) -> list[Tensor]:
        """[batch, length, width] -> the same before each layer, and after the last"""
        states = [self.norm(vectors + self.positions[: vectors.shape[1]])]
        for layer in self.layers:
            states.append(layer(states[-1], is_real))
        return states

    def freeze(self, n_layers: int) -> None:
        self.positions.requires_grad_(False)
        for module in (self.norm, *list(self.layers)[:n_layers]):
            module.requires_grad_(False)


class TransformerEncoder(TransformerStack):
    def __init__(self, *, n_tokens: int, width: int, **shape: Any) -> None:
        super().__init__(width=width, **shape)
        self.feature_width = 2 * width
        self.tokens = nn.Embedding(n_tokens, width)
        self.pooling = AttentionPooling(width)

    def forward(self, ids: Tensor) -> Tensor:
        """Unpadded ids [batch, length] -> [batch, 2 * width]

        The middle layer's mean stands beside the pooled top layer. It keeps the topic and wording that fine-tuning
        wears away, which is what a bot builder's new label is learned from.
        """
        states = self.states(self.tokens(ids))
        return torch.cat([self.pooling(states[-1]), states[len(self.layers) // 2].mean(1)], dim=1)
