"""A profile: all that decides an extractor's output, as one JSON file."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path
from typing import Any

from ko_samrank.errors import KoSamrankError, first_line
from ko_samrank.formats.atomic import write_text
from ko_samrank.formats.decoding import read_text
from ko_samrank.heads import Head
from ko_samrank.scoring.ensemble import Ensemble
from ko_samrank.scoring.ranker import Ranker

BUILT_IN_PROFILES = ("general", "fast", "news", "papers")
DEFAULT_WINDOW = 512


@dataclass(frozen=True, kw_only=True)
class Profile:
    """Get one from `Profile.load`, `search_heads` or `Extractor.profile`. docs/profiles.md describes the file."""

    model: str
    fingerprint: str
    analyzer: str
    scorer: Ranker | Ensemble = field(repr=False)
    diversity: float
    window: int = DEFAULT_WINDOW
    stopwords: tuple[str, ...] = ()
    user_words: tuple[str, ...] = ()
    fitted_on: Mapping[str, Any] = field(default_factory=dict)

    @property
    def heads(self) -> tuple[Head, ...]:
        """The (layer, head) pairs that are read, counting from 1."""
        return self.scorer.heads

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> "Profile":
        """Open a built-in profile by name, or a file by path."""
        from ko_samrank.profile_format import parse_profile

        if not isinstance(source, str | os.PathLike):
            raise KoSamrankError(f"A profile is a name, a path or a Profile, not a {type(source).__name__}.")
        if source in BUILT_IN_PROFILES:
            text = resources.files("ko_samrank").joinpath("data", "profiles", f"{source}.json").read_text("utf-8")
        elif Path(source).is_file():
            text = read_text(Path(source))
        else:
            raise KoSamrankError(
                f"There is no profile {os.fspath(source)!r}: give {', '.join(BUILT_IN_PROFILES)} or the path of a "
                "profile file. A model's name goes in model= or --model."
            )
        try:
            return cls(**parse_profile(json.loads(text)))
        except (ValueError, RecursionError) as error:
            raise KoSamrankError(
                f"The profile {source} is damaged ({first_line(error)}): restore it, or run ko-samrank search again."
            ) from error
        except KoSamrankError as error:
            raise KoSamrankError(f"The profile {source} {error}") from None

    def save(self, path: str | os.PathLike[str]) -> None:
        from ko_samrank.profile_format import profile_content

        write_text(Path(path), json.dumps(profile_content(self), ensure_ascii=False, indent=1) + "\n")
