"""The attention stage: candidates in, readings out."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from ko_samrank.arrays import Floats, Ints
from ko_samrank.attention.model import AttentionModel
from ko_samrank.attention.reduction import WindowReducer
from ko_samrank.attention.tokenizer import Tokens
from ko_samrank.attention.windows import Window, batches_by_length, cut_windows
from ko_samrank.candidates.finder import Candidates
from ko_samrank.candidates.nesting import paper_weights
from ko_samrank.documents import Span
from ko_samrank.errors import KoSamrankError
from ko_samrank.heads import Head
from ko_samrank.readings import KINDS, SAMRANK_KINDS, TOKEN_KINDS, Readings

# A processor gains nothing from a batch that outgrows its cache; a GPU needs a large one.
_BATCH_TOKENS = {"cpu": 1024, "accelerator": 16384}
_WORD = re.compile(r"\S+")


class AttentionReader:
    def __init__(
        self,
        model: AttentionModel,
        heads: Sequence[Head],
        *,
        window: int,
        samrank_only: bool = False,
        paper_aggregation: bool = False,
    ) -> None:
        """`samrank_only` reads the paper's two scores alone; `paper_aggregation` weighs occurrences as it does."""
        self.model = model
        self.heads = tuple(sorted(heads))
        self.window = min(window, model.max_tokens)
        self._samrank_only = samrank_only
        self._paper_aggregation = paper_aggregation
        self._batch_tokens = _BATCH_TOKENS["cpu" if model.device.type == "cpu" else "accelerator"]
        model.prepare(self.heads)

    def read(self, documents: Sequence[Candidates]) -> list[Readings]:
        kinds = len(SAMRANK_KINDS if self._samrank_only else KINDS)
        sums = [np.zeros((len(found), len(self.heads), kinds), dtype=np.float32) for found in documents]
        token_counts = [np.zeros(len(found)) for found in documents]
        windows = [(index, window) for index, found in enumerate(documents) for window in self._windows(found)]
        for position, values in self._reduce_all([window for _, window in windows]):
            index, window = windows[position]
            found = documents[index]
            owners = found.owners[window.occurrences]
            if self._paper_aggregation:
                values *= paper_weights(found, window.occurrences)[:, None, None]
            torch.from_numpy(sums[index]).index_add_(0, torch.from_numpy(owners), torch.from_numpy(values))
            np.add.at(token_counts[index], owners, window.ends - window.starts)
        return [self._means(*parts) for parts in zip(documents, sums, token_counts, strict=True)]

    def token_scores(self, text: str, kinds: slice) -> dict[Span, float]:
        """The sum of these SAMRank readings for each token, averaged over the heads. Spaces are no part of a span."""
        tokens = self.model.tokenizer.encode(text)
        words = (_WORD.search(text, start, end) for start, end in zip(tokens.starts, tokens.ends, strict=True))
        # Several tokens can share a character, as the bytes of one syllable do.
        spans = sorted({word.span() for word in words if word})
        windows = self._cut(tokens, *np.array(spans, dtype=np.int64).reshape(-1, 2).T)
        scores = np.zeros(len(spans))
        for position, values in self._reduce_all(windows):
            scores[windows[position].occurrences] += values[:, :, kinds].sum(axis=2).mean(axis=1)
        return dict(zip(spans, scores.tolist(), strict=True))

    def _windows(self, found: Candidates) -> list[Window]:
        return self._cut(self.model.tokenizer.encode(found.page.text), found.starts, found.ends) if len(found) else []

    def _cut(self, tokens: Tokens, starts: Ints, ends: Ints) -> list[Window]:
        tokenizer = self.model.tokenizer
        suffix = [] if self.model.is_decoder else tokenizer.suffix
        return list(cut_windows(tokens, starts, ends, self.window, tokenizer.prefix, suffix))

    def _reduce_all(self, windows: Sequence[Window]) -> Iterator[tuple[int, Floats]]:
        """Each window's position and sums. A batch that does not fit the device is halved, and later ones stay so."""
        lengths = [len(window.ids) for window in windows]
        waiting = list(batches_by_length(lengths, self._batch_tokens, pads=self.model.pads))[::-1]
        while waiting:
            batch = waiting.pop()
            try:
                yield from zip(batch, self._reduce([windows[position] for position in batch]), strict=True)
            except torch.OutOfMemoryError as error:
                if len(batch) == 1:
                    raise KoSamrankError(
                        f"The device {self.model.device} has no memory left for one window: free some, or use cpu."
                    ) from error
                self._batch_tokens = sum(lengths[position] for position in batch) // 2
                waiting += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]

    def _reduce(self, windows: Sequence[Window]) -> list[Floats]:
        model = self.model
        reducers = [
            WindowReducer(window, is_decoder=model.is_decoder, samrank_only=self._samrank_only, device=model.device)
            for window in windows
        ]
        by_layer: list[list[Tensor]] = [[] for _ in windows]
        model.visit_maps(
            [window.ids for window in windows],
            lambda row, _layer, maps: by_layer[row].append(reducers[row](maps)),
        )
        return [torch.cat(layers, dim=1).cpu().numpy() for layers in by_layer]

    def _means(self, found: Candidates, sums: Floats, token_counts: Floats) -> Readings:
        counts = found.counts
        sums[:, :, : len(TOKEN_KINDS)] /= np.maximum(token_counts, 1)[:, None, None]
        sums[:, :, len(TOKEN_KINDS) :] /= counts[:, None, None]
        return Readings(self.heads, sums, token_counts, counts)
