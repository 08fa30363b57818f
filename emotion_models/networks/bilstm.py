"""The generation paper's tagger (section 5): a bidirectional LSTM with self-attention."""

from torch import Tensor, nn

from emotion_models.networks.pooling import AttentionPooling


class BiLstmEncoder(nn.Module):
    def __init__(self, *, n_tokens: int, vector_width: int, width: int, n_layers: int, drop_prob: float) -> None:
        super().__init__()
        self.feature_width = 2 * width
        self.tokens = nn.Embedding(n_tokens, vector_width)
        self.lstm = nn.LSTM(vector_width, width, n_layers, batch_first=True, bidirectional=True, dropout=drop_prob)
        self.pooling = AttentionPooling(2 * width)

    def forward(self, ids: Tensor) -> Tensor:
        """Unpadded ids [batch, length] -> [batch, 2 * width]"""
        features: Tensor = self.pooling(self.lstm(self.tokens(ids))[0])
        return features
