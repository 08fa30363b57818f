"""A BERT-style encoder, which takes the weights of MiniLM and of RoBERTa alike."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from emotion_models.networks.pooling import AttentionPooling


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

    def forward(self, states: Tensor) -> Tensor:
        """[batch, length, width] -> the same"""
        batch, length, _ = states.shape
        heads = self.query_key_value(states).view(batch, length, 3 * self.n_heads, self.head_width).transpose(1, 2)
        query, key, value = heads.split(self.n_heads, dim=1)
        weights = (query @ key.transpose(2, 3) * self.head_width**-0.5).softmax(-1)
        states = self.attention_norm(states + self.attention_out((weights @ value).transpose(1, 2).flatten(2)))
        output: Tensor = self.out_norm(states + self.contract(functional.gelu(self.expand(states))))
        return output


class TransformerEncoder(nn.Module):
    def __init__(
        self,
        *,
        n_tokens: int,
        n_positions: int,
        width: int,
        n_layers: int,
        n_heads: int,
        inner_width: int,
        epsilon: float,
    ) -> None:
        super().__init__()
        self.feature_width = 2 * width
        self.tokens = nn.Embedding(n_tokens, width)
        self.positions = nn.Parameter(torch.zeros(n_positions, width))
        self.norm = nn.LayerNorm(width, epsilon)
        self.layers = nn.ModuleList(TransformerLayer(width, n_heads, inner_width, epsilon) for _ in range(n_layers))
        self.pooling = AttentionPooling(width)

    def forward(self, ids: Tensor) -> Tensor:
        """Unpadded ids [batch, length] -> [batch, 2 * width]

        The middle layer's mean stands beside the pooled top layer. It keeps the topic and wording that fine-tuning
        wears away, which is what a bot builder's new label is learned from.
        """
        states = self.norm(self.tokens(ids) + self.positions[: ids.shape[1]])
        for index, layer in enumerate(self.layers):
            if index == len(self.layers) // 2:
                middle = states.mean(1)
            states = layer(states)
        return torch.cat([self.pooling(states), middle], dim=1)
