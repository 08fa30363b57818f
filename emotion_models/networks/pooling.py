"""Self-attention that sums a sequence into one vector."""

import torch
from torch import Tensor, nn


class AttentionPooling(nn.Module):
    """One learned query scores each position. It starts at zero, which gives the plain mean."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Parameter(torch.zeros(width))

    def forward(self, states: Tensor) -> Tensor:
        """[batch, length, width] -> [batch, width]"""
        weights = (states * self.query).sum(-1, keepdim=True).softmax(1)
        return (weights * states).sum(1)
