"""The LSTM and the Transformer as PyTorch modules."""

# The type checker skips PyTorch, which may be missing.
# mypy: allow-subclassing-any

import torch
from torch import Tensor, nn


class WordPredictor(nn.Module):
    """Word ids, their vectors, the ``body``'s states, and logits for the next word."""

    def __init__(self, body: nn.Module, words: int, units: int, tied: bool, dropout: float) -> None:
        super().__init__()
        self.vectors, self.body = nn.Embedding(words, units), body
        self.dropout, self.output = nn.Dropout(dropout), nn.Linear(units, words)
        nn.init.normal_(self.vectors.weight, std=units**-0.5)
        if tied:
            self.output.weight = self.vectors.weight

    def states(self, ids: Tensor) -> Tensor:
        return self.dropout(self.body(self.dropout(self.vectors(ids))))

    def forward(self, ids: Tensor) -> Tensor:
        return self.output(self.states(ids))


class Recurrent(nn.Module):
    def __init__(self, units: int, layers: int, dropout: float) -> None:
        super().__init__()
        between_layers = dropout if layers > 1 else 0
        self.lstm = nn.LSTM(units, units, layers, batch_first=True, dropout=between_layers)

    def forward(self, x: Tensor) -> Tensor:
        return self.lstm(x)[0]


class Attentive(nn.Module):
    """Attention fades with distance, at another rate in each head (Press and colleagues, 2022).

    Words carry no mark of their position, so a sentence may be longer than any in training.
    """

    def __init__(self, units: int, layers: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(Block(units, heads, dropout) for _ in range(layers))
        self.norm = nn.LayerNorm(units)
        self.slopes = 2 ** (-8 * torch.arange(heads) / heads)

    def forward(self, x: Tensor) -> Tensor:
        position = torch.arange(x.shape[1])
        distance = position[:, None] - position
        bias = (-self.slopes[:, None, None] * distance).masked_fill(distance < 0, -torch.inf)
        for block in self.blocks:
            x = block(x, bias)
        return self.norm(x)


class Block(nn.Module):
    def __init__(self, units: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Sequential(nn.LayerNorm(units), nn.Linear(units, 3 * units))
        self.merge = nn.Sequential(nn.Linear(units, units), nn.Dropout(dropout))
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(units),
            nn.Linear(units, 2 * units),
            nn.ReLU(),
            nn.Linear(2 * units, units),
            nn.Dropout(dropout),
        )

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        by_head = self.project(x).unflatten(-1, (3, self.heads, -1))
        query, key, value = by_head.permute(2, 0, 3, 1, 4)  # Each: sentence, head, word, unit.
        attended = nn.functional.scaled_dot_product_attention(query, key, value, bias[None])
        x = x + self.merge(attended.transpose(1, 2).flatten(2))
        return x + self.feed_forward(x)
