"""Measuring key sentences against written summaries."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ko_samrank.documents import Document, Sentence
from ko_samrank.tuning.metrics import bootstrap_interval
from ko_samrank.tuning.rouge import MEASURES, Rouge


@dataclass(frozen=True)
class SummaryEvaluation:
    """Mean F1 in 0..1, under the keys "1", "2" and "L"."""

    documents: int
    rouge: dict[str, float]
    rouge_interval: dict[str, tuple[float, float]]

    @classmethod
    def of(cls, documents: Sequence[Document], found: Iterable[Sequence[Sentence]]) -> "SummaryEvaluation":
        rouge = Rouge()
        scores = [
            rouge.f1(document.summary, [sentence.text for sentence in sentences])
            for document, sentences in zip(documents, found, strict=True)
        ]
        by_measure = {name: [each[name] for each in scores] for name in MEASURES}
        return cls(
            documents=len(documents),
            rouge={name: float(np.mean(values)) for name, values in by_measure.items()},
            rouge_interval={name: bootstrap_interval(values) for name, values in by_measure.items()},
        )

    def __str__(self) -> str:
        lines = [f"{self.documents} documents with summaries.", f"{'F1':>14}  95% interval"]
        for name, (low, high) in self.rouge_interval.items():
            lines.append(f"ROUGE-{name}{100 * self.rouge[name]:7.1f}  {100 * low:.1f} to {100 * high:.1f}")
        return "\n".join(lines)
