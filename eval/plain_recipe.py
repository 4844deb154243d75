"""The baseline for speed: SAMRank as one would first write it.

One window at a time, float32, eager attention, every layer's maps returned; then one head, on our candidates.
"""

import numpy as np
import torch
from common import XLMR
from transformers import AutoModel

from ko_samrank import KiwiAnalyzer
from ko_samrank.attention.files import load_pretrained
from ko_samrank.attention.reduction import samrank_scores
from ko_samrank.attention.tokenizer import load_tokenizer
from ko_samrank.attention.windows import cut_windows
from ko_samrank.candidates.finder import CandidateFinder
from ko_samrank.scoring.selection import select
from ko_samrank.text.page import Page

LAYER, HEAD = 3, 11


class PlainRecipe:
    def __init__(self):
        self._network = load_pretrained(AutoModel.from_pretrained, XLMR, attn_implementation="eager").eval()
        self._tokenizer = load_tokenizer(XLMR, needs_special_tokens=True)
        self._finder = CandidateFinder(KiwiAnalyzer())

    def extract_many(self, documents, *, top_k=10):
        return (self._extract(document, top_k) for document in documents)

    @torch.inference_mode()
    def _extract(self, document, top_k):
        found, tokenizer = self._finder.find(Page.of(document)), self._tokenizer
        sums, lengths = np.zeros(len(found)), np.zeros(len(found))
        tokens = tokenizer.encode(found.page.text)
        for window in cut_windows(tokens, found.starts, found.ends, 512, tokenizer.prefix, tokenizer.suffix):
            maps = self._network(torch.from_numpy(window.ids)[None], output_attentions=True).attentions
            received, proportional = samrank_scores(maps[LAYER - 1][:, HEAD - 1], sink=-1)
            running = np.append(0, (received + proportional)[0].numpy().cumsum())
            np.add.at(sums, found.owners[window.occurrences], running[window.ends] - running[window.starts])
            np.add.at(lengths, found.owners[window.occurrences], window.ends - window.starts)
        scores = sums / np.sqrt(np.maximum(lengths / found.counts, 1))
        return select(found, scores / scores.max(initial=1e-30), top_k=top_k, diversity=0)
