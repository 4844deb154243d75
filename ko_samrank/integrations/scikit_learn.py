"""A scikit-learn transformer."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ko_samrank.analyzers.protocol import Analyzer
from ko_samrank.assembly import ProfileSource
from ko_samrank.documents import Document
from ko_samrank.extractor import Extractor, check_list_options


class KeyphraseTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns each text or `Document` into a {phrase: score} dict, best first, ready for `DictVectorizer`.

    The parameters are those of `Extractor` and `Extractor.extract`. `fit` loads the model and learns nothing.
    """

    def __init__(
        self,
        profile: ProfileSource | None = None,
        *,
        model: str | os.PathLike[str] | None = None,
        analyzer: str | Analyzer | None = None,
        heads: Sequence[tuple[int, int]] | None = None,
        stopwords: Sequence[str] = (),
        user_words: Sequence[str] = (),
        device: str = "auto",
        precision: str = "auto",
        top_k: int | None = 10,
        min_score: float = 0.0,
        diversity: float | None = None,
    ) -> None:
        self.profile = profile
        self.model = model
        self.analyzer = analyzer
        self.heads = heads
        self.stopwords = stopwords
        self.user_words = user_words
        self.device = device
        self.precision = precision
        self.top_k = top_k
        self.min_score = min_score
        self.diversity = diversity

    def fit(self, X: Iterable[str | Document], y: object = None) -> Self:
        options = self.get_params(deep=False)
        check_list_options(options.pop("top_k"), options.pop("min_score"), options.pop("diversity"))
        self.extractor_ = Extractor(**options)
        return self

    def transform(self, X: Iterable[str | Document]) -> list[dict[str, float]]:
        check_is_fitted(self)
        results = self.extractor_.extract_many(X, top_k=self.top_k, min_score=self.min_score, diversity=self.diversity)
        return [{phrase.text: phrase.score for phrase in phrases} for phrases in results]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
