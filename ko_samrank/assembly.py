"""From a user's options to a loaded model, an analyzer, and the profile that describes them."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ko_samrank.analyzers import resolve_analyzer, stored_analyzer
from ko_samrank.analyzers.protocol import Analyzer
from ko_samrank.candidates.finder import CandidateFinder
from ko_samrank.documents import as_strings
from ko_samrank.errors import KoSamrankError, OptionError, check_choice
from ko_samrank.profile import Profile
from ko_samrank.scoring.ensemble import Ensemble
from ko_samrank.scoring.portable import portable_ranker
from ko_samrank.scoring.selection import ENSEMBLE_DIVERSITY, RANKER_DIVERSITY

if TYPE_CHECKING:
    from ko_samrank.attention.model import AttentionModel

PRECISIONS = ("auto", "float32", "bfloat16", "int8")

ProfileSource = str | os.PathLike[str] | Profile


@dataclass(frozen=True)
class Assembly:
    profile: Profile
    model: "AttentionModel"
    analyzer: Analyzer

    def finder(self) -> CandidateFinder:
        return CandidateFinder(self.analyzer, self.profile.stopwords, self.profile.user_words)


def assemble(
    source: ProfileSource | None,
    *,
    model: str | os.PathLike[str] | None,
    analyzer: str | Analyzer | None,
    stopwords: Iterable[str],
    user_words: Iterable[str],
    device: str,
    precision: str,
    ensemble: Ensemble | None = None,
) -> Assembly:
    """What is quick to check is checked before anything slow is loaded."""
    check_choice("precision", precision, PRECISIONS)
    if not isinstance(model, str | os.PathLike | None) or model == "":
        raise OptionError(f"model cannot be {model!r}: give a model's name or its folder.")
    profile = source if isinstance(source, Profile) else Profile.load("general" if source is None else source)
    stopwords = tuple(dict.fromkeys(profile.stopwords + as_strings("stopwords", stopwords)))
    user_words = tuple(dict.fromkeys(profile.user_words + as_strings("user_words", user_words)))
    started = stored_analyzer(profile.analyzer, "profile") if analyzer is None else resolve_analyzer(analyzer)

    from ko_samrank.attention.model import AttentionModel

    name = profile.model if model is None else os.fspath(model)
    loaded = AttentionModel(name, device=device, precision=precision)
    if loaded.fingerprint != profile.fingerprint:
        if source is not None:
            raise KoSamrankError(
                f"The profile was fitted on the model {profile.model!r}, and {name!r} is another model (fingerprint "
                f"{loaded.fingerprint[:8]}, not {profile.fingerprint[:8]}): use the profile's own model, leave the "
                "profile out, or fit a new one with ko-samrank search."
            )
        scorer = portable_ranker(loaded.layer_count, loaded.heads_per_layer)
        profile = replace(profile, scorer=scorer, diversity=RANKER_DIVERSITY, fitted_on={"model_independent": True})
    if ensemble:
        profile = replace(profile, scorer=ensemble, diversity=ENSEMBLE_DIVERSITY, fitted_on={})
    profile = replace(
        profile,
        model=str(Path(name).resolve()) if Path(name).is_dir() else name,
        fingerprint=loaded.fingerprint,
        analyzer=started.name,
        stopwords=stopwords,
        user_words=user_words,
    )
    return Assembly(profile, loaded, started)
