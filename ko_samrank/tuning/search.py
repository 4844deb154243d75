"""The head search: a profile for a domain, from a few labelled documents."""

import os
from collections.abc import Iterable

from ko_samrank.analyzers.protocol import Analyzer
from ko_samrank.assembly import ProfileSource, assemble
from ko_samrank.documents import Document
from ko_samrank.errors import check_choice, check_count
from ko_samrank.profile import BUILT_IN_PROFILES
from ko_samrank.tuning.labels import usable_documents
from ko_samrank.tuning.result import SearchResult

SCORERS = ("auto", "head", "ensemble", "ranker")


def search_heads(
    documents: Iterable[Document],
    *,
    profile: ProfileSource | None = None,
    model: str | os.PathLike[str] | None = None,
    analyzer: str | Analyzer | None = None,
    scorer: str = "auto",
    max_layer: int | None = None,
    stopwords: Iterable[str] = (),
    user_words: Iterable[str] = (),
    device: str = "auto",
    precision: str = "auto",
    progress: bool = True,
) -> SearchResult:
    """Read every head once, and choose how to score by cross-validation. The other options are `Extractor`'s.

    Args:
        documents: At least ten, with `keyphrases`.
        profile: What the fit leans on and is compared with: by default what `Extractor` would use for the model.
        scorer: "auto", or "head", "ensemble" or "ranker" to force one kind.
        max_layer: The deepest layer that the new profile may read.
        progress: Show a bar when stderr is a terminal.
    """
    check_choice("scorer", scorer, SCORERS)
    if max_layer is not None:
        check_count("max_layer", max_layer)
    usable, left_out = usable_documents(documents)
    assembly = assemble(
        profile,
        model=model,
        analyzer=analyzer,
        stopwords=stopwords,
        user_words=user_words,
        device=device,
        precision=precision,
    )
    if assembly.profile.fitted_on.get("model_independent"):
        baseline_name = "the built-in model-independent ranker"
    elif profile is None or profile in BUILT_IN_PROFILES:
        baseline_name = f"the built-in profile {profile or 'general'}"
    else:
        baseline_name = "the starting profile"

    from ko_samrank.tuning.study import run_study

    return run_study(usable, left_out, assembly, baseline_name, scorer=scorer, max_layer=max_layer, progress=progress)
