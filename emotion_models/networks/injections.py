"""Ways of telling the seq2seq network which emotion to express (the generation paper, section 4)."""

from torch import Tensor, nn


class DecRep(nn.Module):
    """Dec-rep (Eq. 8): the decoder gets an emotion vector at every step.

    Adding a vector to the LSTM's four gates is the same as joining one to its input, and costs no product.
    """

    def __init__(self, width: int, n_emotions: int) -> None:
        super().__init__()
        self.vectors = nn.Embedding(n_emotions, 4 * width)
        nn.init.normal_(self.vectors.weight, std=0.3)

    def forward(self, gates: Tensor, emotions: Tensor) -> Tensor:
        """Gate pre-activations [batch, 4 * width] and emotions [batch] -> gate pre-activations"""
        injected: Tensor = gates + self.vectors(emotions)
        return injected
