"""What `Extractor.explain` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ko_samrank.candidates.finder import Candidates
from ko_samrank.documents import Document, Keyphrase, Span
from ko_samrank.explanation.contributions import BASELINE, ensemble_terms, ranker_terms
from ko_samrank.explanation.shading import cut_pieces, shade_range
from ko_samrank.pages import render
from ko_samrank.readings import Readings
from ko_samrank.scoring.ensemble import Ensemble
from ko_samrank.scoring.ranker import Ranker


@dataclass(frozen=True)
class Explanation:
    """`contributions[i]` adds up to the score of `phrases[i]`; for a ranker, to the log-odds of that score."""

    phrases: list[Keyphrase]
    contributions: list[dict[str, float]]
    _document: Document = field(repr=False)
    _is_ranker: bool = field(repr=False)
    _text_tokens: Mapping[Span, float] = field(repr=False)
    _title_tokens: Mapping[Span, float] = field(repr=False)

    def to_html(self) -> str:
        """A whole page that loads nothing."""
        return self._render("explanation_page.html")

    def _repr_html_(self) -> str:
        return self._render("explanation.html")

    def _render(self, template: str) -> str:
        limits = shade_range([*self._text_tokens.values(), *self._title_tokens.values()])
        title_spans, spans = [each.title_spans for each in self.phrases], [each.spans for each in self.phrases]
        sizes = [abs(value) for terms in self.contributions for name, value in terms.items() if name != BASELINE]
        return render(
            template,
            title=cut_pieces(self._document.title, self._title_tokens, title_spans, limits),
            text=cut_pieces(self._document.text, self._text_tokens, spans, limits),
            rows=list(zip(self.phrases, self.contributions, strict=True)),
            largest=max([*sizes, 1e-9]),
            baseline=BASELINE,
            is_ranker=self._is_ranker,
        )


def explain(
    document: Document,
    scorer: Ranker | Ensemble,
    found: Candidates,
    readings: Readings,
    phrases: list[Keyphrase],
    token_scores: Mapping[Span, float],
) -> Explanation:
    """`token_scores` is keyed by spans of the page."""
    contributions = []
    if phrases:
        terms = (
            ranker_terms(scorer, found, readings) if isinstance(scorer, Ranker) else ensemble_terms(scorer, readings)
        )
        index_of = {text: index for index, text in enumerate(found.texts)}
        contributions = [{name: float(term[index_of[each.text]]) for name, term in terms.items()} for each in phrases]
    in_text: dict[Span, float] = {}
    in_title: dict[Span, float] = {}
    for span, score in token_scores.items():
        text_spans, title_spans = found.page.original_spans([span])
        in_text |= dict.fromkeys(text_spans, score)
        in_title |= dict.fromkeys(title_spans, score)
    return Explanation(phrases, contributions, document, isinstance(scorer, Ranker), in_text, in_title)
