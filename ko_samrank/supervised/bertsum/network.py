"""The encoder, and the three heads that turn its sentence vectors into probabilities."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from ko_samrank.supervised.bertsum.cues import CUE_COUNT
from ko_samrank.supervised.bertsum.inputs import Passage, Window
from ko_samrank.supervised.checkpoint import Network, Settings
from ko_samrank.supervised.encoder import Encoder, Sight

Head = Literal["linear", "lstm", "transformer"]


class BertSumSettings(Settings):
    head: Head
    window: int = Field(ge=32)


class Example(NamedTuple):
    passage: Passage
    is_chosen: list[bool]


class _Lstm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width // 2, bidirectional=True)
        self.norm = nn.LayerNorm(width)

    def forward(self, sentences: Tensor) -> Tensor:
        mixed: Tensor = self.norm(self.lstm(sentences)[0])
        return mixed


class _InterSentenceTransformer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        heads = math.gcd(width, 8)
        self.layers = nn.Sequential(
            *(
                nn.TransformerEncoderLayer(width, heads, 4 * width, activation="gelu", norm_first=True)
                for _ in range(2)
            ),
            nn.LayerNorm(width),
        )

    def forward(self, sentences: Tensor) -> Tensor:
        count, width = sentences.shape
        angles = torch.arange(count)[:, None] / 10000 ** (torch.arange(0, width, 2) / width)
        positions = torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)
        mixed: Tensor = self.layers(sentences + positions.to(sentences))
        return mixed


class BertSumNetwork(Network):
    kind = "bertsum"
    settings: BertSumSettings

    def __init__(self, encoder: Encoder, settings: BertSumSettings) -> None:
        super().__init__()
        self.encoder, self.settings = encoder, settings
        self.cues = nn.Linear(CUE_COUNT, encoder.width, bias=False)
        mixers = {"linear": nn.Identity, "lstm": _Lstm, "transformer": _InterSentenceTransformer}
        self.mixer = mixers[settings.head](encoder.width)
        self.output = nn.Linear(encoder.width, 1)

    def forward(self, examples: Sequence[Example]) -> Tensor:
        logits = torch.cat(self.logits([example.passage for example in examples]))
        targets = [is_chosen for example in examples for is_chosen in example.is_chosen]
        return functional.binary_cross_entropy_with_logits(logits, logits.new_tensor(targets))

    def logits(self, passages: Sequence[Passage]) -> list[Tensor]:
        vectors = self._sentence_vectors([window for passage in passages for window in passage.windows])
        by_passage = vectors.split([len(passage.sentences) for passage in passages])
        return [
            self.output(self.mixer(sentences + self.cues(sentences.new_tensor(passage.cues))))[:, 0].float()
            for passage, sentences in zip(passages, by_passage, strict=True)
        ]

    def _sentence_vectors(self, windows: Sequence[Window]) -> Tensor:
        encoder, vectors = self.encoder, {}
        for batch in encoder.batches([len(window.ids) for window in windows]):
            rows = [windows[index].ids for index in batch]
            ids, segments = encoder.padded(rows), encoder.padded([windows[index].segments for index in batch])
            positions = torch.arange(ids.shape[1], device=ids.device)[None]
            hidden = encoder(encoder.words[ids], segments, positions, Sight(encoder.is_real(rows)[:, None]))
            for index, row in zip(batch, hidden.unbind(), strict=True):
                bounds = pairwise([*windows[index].sentence_starts, len(windows[index].ids)])
                # A pretrained [CLS] speaks for the whole input, and is slow to learn which sentence is its own.
                vectors[index] = torch.stack([row[start] + row[start:end].mean(0) for start, end in bounds])
        return torch.cat([vectors[index] for index in range(len(windows))])
