"""What `tag` runs on each part, and the settings that a resumed job must share with its start."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ko_samrank.batch.parts import Tagger
from ko_samrank.batch.sentences import WithSentences
from ko_samrank.cli.models import UNIKEYPHRASE_OPTIONS, checkpoint_keywords, is_bertsum
from ko_samrank.cli.options import Setup
from ko_samrank.errors import OptionError
from ko_samrank.extractor import Extractor


@dataclass(frozen=True)
class Loaded:
    """`again` makes the same in another process."""

    tagger: Any
    again: Callable[[], Any]
    settings: dict[str, Any]


def load_tagger(setup: Setup, checkpoint: Path | None, sentences: int | None) -> Loaded:
    if checkpoint and not is_bertsum(checkpoint):
        if sentences:
            raise OptionError(f"{checkpoint} finds no sentences: leave --sentences out, or give a bertsum checkpoint.")
        return _load_unikeyphrase(setup, checkpoint)
    if checkpoint and not sentences:
        raise OptionError(f"{checkpoint} is a model of key sentences: add --sentences N.")
    summarizer = _load_bertsum(setup, checkpoint) if checkpoint else None
    extractor = _load_profile(setup)
    if not sentences:
        return extractor
    return Loaded(
        WithSentences(extractor.tagger, summarizer.tagger if summarizer else None, sentences),
        partial(_with_sentences, extractor.again, summarizer.again if summarizer else None, sentences),
        extractor.settings | (summarizer.settings if summarizer else {}) | {"sentences": sentences},
    )


def _with_sentences(extractor: Callable[[], Any], summarizer: Callable[[], Any] | None, count: int) -> Tagger:
    return WithSentences(extractor(), summarizer() if summarizer else None, count)


def _load_bertsum(setup: Setup, checkpoint: Path) -> Loaded:
    from ko_samrank.supervised import BertSum
    from ko_samrank.supervised.checkpoint import checkpoint_digest

    again = partial(BertSum.load, checkpoint.resolve(), device=setup.device)
    return Loaded(again(), again, {"checkpoint": checkpoint_digest(checkpoint)})


def _load_unikeyphrase(setup: Setup, checkpoint: Path) -> Loaded:
    from ko_samrank.supervised import UniKeyphrase
    from ko_samrank.supervised.checkpoint import checkpoint_digest

    keywords = checkpoint_keywords(setup, *UNIKEYPHRASE_OPTIONS)
    again = partial(UniKeyphrase.load, checkpoint.resolve(), **keywords)
    extractor = again()
    words = {"stopwords": _digest(keywords["stopwords"]), "user-words": _digest(keywords["user_words"])}
    return Loaded(extractor, again, {"checkpoint": checkpoint_digest(checkpoint), "analyzer": setup.analyzer, **words})


def _load_profile(setup: Setup) -> Loaded:
    from ko_samrank.profile_format import profile_content

    keywords = setup.keywords()
    extractor = Extractor(**keywords)
    content = profile_content(extractor.profile)
    # By content, so that a model or a profile may be moved between a job's runs.
    settings = {
        "model": content["fingerprint"],
        "analyzer": content["analyzer"],
        "profile": _digest(content["scorer"], content["window"], content["diversity"]),
        "stopwords": _digest(content["stopwords"]),
        "user-words": _digest(content["user_words"]),
        "precision": extractor.precision,
    }
    return Loaded(
        extractor,
        partial(
            Extractor,
            extractor.profile,
            analyzer=keywords["analyzer"],
            device=setup.device,
            precision=extractor.precision,
        ),
        settings,
    )


def _digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
