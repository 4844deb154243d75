"""Any spaCy pipeline that tags parts of speech."""

import os
import threading
from pathlib import Path
from typing import Any

from ko_samrank.analyzers.protocol import Morpheme, Role
from ko_samrank.errors import KoSamrankError, OptionError, first_line, needs_extra

PREFIX = "spacy:"

_ROLES = {"NOUN": Role.NOUN, "PROPN": Role.PROPER_NOUN, "ADJ": Role.MODIFIER, "NUM": Role.NUMBER}
_UNUSED_COMPONENTS = ["parser", "senter", "ner", "lemmatizer"]


class SpacyAnalyzer:
    """`pipeline` is an installed pipeline's name, or a pipeline's folder. It pickles as that."""

    def __init__(self, pipeline: str | os.PathLike[str]) -> None:
        self._pipeline, self._nlp = _load(os.fspath(pipeline))
        # A folder is named as it would be if installed, so that a profile holds no path.
        is_folder = isinstance(self._pipeline, Path)
        self.name = PREFIX + (f"{self._nlp.lang}_{self._nlp.meta['name']}" if is_folder else str(self._pipeline))
        self._lock = threading.Lock()
        if not any(token.pos_ for token in self._nlp("a text")):
            raise OptionError(f"The spaCy pipeline {pipeline} tags no parts of speech: use a trained one.")

    def analyze(self, text: str) -> list[Morpheme]:
        # Outside such a zone, spaCy keeps every word that it has seen.
        with self._lock, self._nlp.memory_zone():
            return [Morpheme(token.idx, token.idx + len(token), self._role(token)) for token in self._nlp(text)]

    def _role(self, token: Any) -> Role:
        if self._nlp.lang == "zh" and token.pos_ in ("VERB", "ADV"):
            # Nothing marks a Chinese verb or adverb that is part of a term: 图像分割, 并行处理.
            return Role.NOUN if token.pos_ == "VERB" and len(token) > 1 else Role.MODIFIER
        if token.pos_ != "VERB":
            return _ROLES.get(token.pos_, Role.OTHER)
        # A participle can open a term (distributed systems), unless it follows its auxiliary.
        follows_auxiliary = token.i > 0 and token.nbor(-1).pos_ == "AUX"
        return Role.MODIFIER if "VerbForm=Part" in token.morph and not follows_auxiliary else Role.OTHER

    def __reduce__(self) -> tuple[type["SpacyAnalyzer"], tuple[str | Path]]:
        return SpacyAnalyzer, (self._pipeline,)


def _load(name: str) -> tuple[str | Path, Any]:
    with needs_extra("spacy", "The spaCy analyzer"):
        import spacy

    # spacy.load would import any package of that name, and the name may come from a profile.
    pipeline = name if name in spacy.util.get_installed_models() else Path(name).resolve()
    if isinstance(pipeline, Path) and not (pipeline / "config.cfg").is_file():
        raise KoSamrankError(
            f"The spaCy pipeline {name!r} is not installed: run python -m spacy download {name}, "
            "or give its folder as spacy:FOLDER."
        )
    try:
        return pipeline, spacy.load(pipeline, exclude=_UNUSED_COMPONENTS)
    except (ImportError, KeyError, OSError, ValueError) as error:
        raise KoSamrankError(
            f"The spaCy pipeline {name!r} cannot be loaded ({first_line(error)}): install it again, with what it needs."
        ) from error
