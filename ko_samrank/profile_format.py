"""The profile file. Every version that was ever released must go on opening here."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ko_samrank.errors import KoSamrankError
from ko_samrank.heads import Head
from ko_samrank.scoring.ensemble import Aggregation, Ensemble, TokenScore
from ko_samrank.scoring.ranker import Ranker

if TYPE_CHECKING:
    from ko_samrank.profile import Profile

FORMAT_VERSION = 1


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class _EnsembleEntry(_Strict):
    kind: Literal["ensemble"]
    heads: list[str] = Field(min_length=1)
    token_score: TokenScore
    aggregation: Aggregation
    length_exponent: float


class _RankerEntry(_Strict):
    kind: Literal["ranker"]
    heads: list[str] = Field(min_length=1)
    bias: float
    weights: dict[str, float] = Field(min_length=1)


class _Version1(_Strict):
    format_version: Literal[1]
    model: str = Field(min_length=1)
    fingerprint: str = Field(min_length=1)
    analyzer: str = Field(min_length=1)
    window: int = Field(ge=8)
    diversity: float = Field(ge=0, le=1)
    stopwords: list[str]
    user_words: list[str]
    fitted_on: dict[str, Any]
    scorer: Annotated[_EnsembleEntry | _RankerEntry, Field(discriminator="kind")]


def parse_profile(content: Any) -> dict[str, Any]:
    """The arguments of `Profile`. Raises ValueError for a damaged file."""
    if not isinstance(content, dict):
        raise ValueError("it is not a JSON object")
    version = content.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise KoSamrankError(
            f"has format version {version}, newer than this release's {FORMAT_VERSION}: upgrade ko-samrank."
        )
    try:
        stored = _Version1.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from error
    entry = stored.scorer
    heads = tuple(sorted(set(map(Head.parse, entry.heads))))
    return stored.model_dump(exclude={"format_version", "scorer"}) | {
        "stopwords": tuple(stored.stopwords),
        "user_words": tuple(stored.user_words),
        "scorer": (
            Ranker(heads, entry.bias, entry.weights)
            if entry.kind == "ranker"
            else Ensemble(heads, entry.token_score, entry.aggregation, entry.length_exponent)
        ),
    }


def profile_content(profile: "Profile") -> dict[str, Any]:
    scorer = profile.scorer
    heads = [str(head) for head in scorer.heads]
    entry: dict[str, Any]
    if isinstance(scorer, Ranker):
        entry = {"kind": "ranker", "heads": heads, "bias": scorer.bias, "weights": dict(scorer.weights)}
    else:
        entry = {
            "kind": "ensemble",
            "heads": heads,
            "token_score": scorer.token_score,
            "aggregation": scorer.aggregation,
            "length_exponent": float(scorer.length_exponent),
        }
    return {
        "format_version": FORMAT_VERSION,
        "model": profile.model,
        "fingerprint": profile.fingerprint,
        "analyzer": profile.analyzer,
        "window": profile.window,
        "diversity": profile.diversity,
        "stopwords": list(profile.stopwords),
        "user_words": list(profile.user_words),
        "fitted_on": dict(profile.fitted_on),
        "scorer": entry,
    }
