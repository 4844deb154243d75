"""What a head search found."""

from dataclasses import dataclass, field

from ko_samrank.profile import Profile
from ko_samrank.tuning.labels import LabelCoverage
from ko_samrank.tuning.settings import Setting


@dataclass(frozen=True)
class Baseline:
    """Another method's F1@5 on the same documents, and the search's gain over it with a paired 95% interval."""

    name: str
    f1: float
    gain: float
    gain_interval: tuple[float, float]


@dataclass(frozen=True)
class Trial:
    """A setting's cross-validated F1@5, in the raw order."""

    setting: Setting
    f1: float


@dataclass(frozen=True)
class Example:
    """A document, and the phrases that it got from a fit that never saw it. True marks a hit."""

    title: str
    text: str
    phrases: list[tuple[str, bool]]
    missed_labels: list[str]
    absent_labels: list[str]
    f1: float


@dataclass(frozen=True)
class SearchResult:
    """`f1` is F1@5, in 0..1, on outer folds that took no part in any choice. `profile` is fitted on all documents."""

    profile: Profile
    chosen: Setting
    documents: int
    left_out: int
    f1: float
    f1_interval: tuple[float, float]
    built_in: Baseline
    tfidf: Baseline
    coverage: LabelCoverage
    head_f1: dict[tuple[int, int], float] = field(repr=False)
    trials: list[Trial] = field(repr=False)
    examples: list[Example] = field(repr=False)

    @property
    def verdict(self) -> str:
        name, (low, high) = self.built_in.name, self.built_in.gain_interval
        if low > 0:
            return f"The new profile beats {name} by {100 * self.built_in.gain:.1f} points: use it."
        if high < 0:
            return f"The new profile is worse than {name} on these documents: keep {name}."
        return f"On these documents {name} is as good as the new profile, within noise: keep it, or label more."

    def __str__(self) -> str:
        coverage, (low, high) = self.coverage, self.f1_interval
        lines = [
            f"Chosen: {self.chosen}.",
            "",
            f"F1@5 on {self.documents} documents, each held out from every choice (95% intervals):",
            f"  {100 * self.f1:5.1f}  the new profile ({100 * low:.1f} to {100 * high:.1f})",
            *(
                f"  {100 * other.f1:5.1f}  {other.name}; gain {100 * other.gain:+.1f} "
                f"({100 * other.gain_interval[0]:+.1f} to {100 * other.gain_interval[1]:+.1f})"
                for other in (self.built_in, self.tfidf)
            ),
            self.verdict,
            "",
            f"{coverage.in_text} of {coverage.labels} labels occur in the text; "
            f"the candidates miss {coverage.missed} of those.",
        ]
        if coverage.suggested_user_words:
            lines.append(f"Suggested user words: {'; '.join(coverage.suggested_user_words)}")
        if self.left_out:
            lines.append(f"Left out: {self.left_out} documents with no labels, no nouns, or the text of another.")
        return "\n".join(lines)

    def to_html(self) -> str:
        """The report, as one self-contained page."""
        from ko_samrank.tuning.report import render_report

        return render_report(self)
