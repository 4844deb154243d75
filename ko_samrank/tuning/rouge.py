"""ROUGE on morphemes. The stock scorer's own tokenizer drops everything but Latin letters and digits."""

from collections.abc import Sequence
from types import SimpleNamespace

import regex

from ko_samrank.analyzers.kiwi import KiwiAnalyzer
from ko_samrank.text.cleaning import clean
from ko_samrank.text.keys import has_hangul
from ko_samrank.text.page import short_lines
from ko_samrank.text.sentences import sentence_spans
from ko_samrank.tuning.metrics import english_key

# ROUGE-L is the summary-level kind, as in the BERTSUM paper.
MEASURES = {"1": "rouge1", "2": "rouge2", "L": "rougeLsum"}
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[[\p{L}\p{N}\p{M}]--\p{Han}]+", regex.V1)


class Rouge:
    """Korean is always split by Kiwi, so that figures do not depend on the analyzer that is being measured."""

    def __init__(self) -> None:
        from rouge_score.rouge_scorer import RougeScorer

        self._kiwi: KiwiAnalyzer | None = None
        self._scorer = RougeScorer(list(MEASURES.values()), tokenizer=SimpleNamespace(tokenize=str.split))

    def tokens(self, text: str) -> list[str]:
        """Morphemes for Korean, characters for Chinese, and otherwise words, as stems if they are long."""
        text = clean(text).text.lower()
        if not has_hangul(text):
            return [english_key(word) if len(word) > 3 else word for word in _WORD.findall(text)]
        self._kiwi = self._kiwi or KiwiAnalyzer()
        tokens = []
        for _, line in short_lines(text):
            done = 0
            for start, end, _ in self._kiwi.analyze(line):  # 했 is two morphemes, and counts once
                tokens += _WORD.findall(line, max(start, done), end)
                done = max(done, end)
        return tokens

    def f1(self, summary: str, sentences: Sequence[str]) -> dict[str, float]:
        written = clean(summary).text
        reference = [written[start:end] for start, end in sentence_spans(written)]
        scores = self._scorer.score(*map(self._as_lines, (reference, sentences)))
        return {name: scores[measure].fmeasure for name, measure in MEASURES.items()}

    def _as_lines(self, sentences: Sequence[str]) -> str:
        return "\n".join(" ".join(self.tokens(sentence)) for sentence in sentences)
