"""What ko_samrank needs from a morphological analyzer."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple, Protocol


class Role(StrEnum):
    """What a morpheme can be in a phrase. An analyzer may give the plain string instead of the member."""

    NOUN = "noun"
    PROPER_NOUN = "proper_noun"
    FOREIGN = "foreign"  # a word in Latin letters, of unknown part of speech
    NUMBER = "number"
    BOUND_NOUN = "bound_noun"  # 차, 월, 간: only after a number or between nouns
    PREFIX = "prefix"  # 비, 제
    SUFFIX = "suffix"  # 화, 성, 적
    MODIFIER = "modifier"  # the root 복잡, or an English adjective: never the end of a phrase
    VERB_SUFFIX = "verb_suffix"  # 하, 되: the noun before it is used as a verb
    PARTICLE = "particle"
    OTHER = "other"


class Morpheme(NamedTuple):
    """`text[start:end]` of the analysed text, and its role."""

    start: int
    end: int
    role: Role | str


class Analyzer(Protocol):
    """Any object with these two members can be passed as `analyzer=`."""

    @property
    def name(self) -> str: ...

    def analyze(self, text: str) -> Iterable[Morpheme]:
        """The morphemes of one cleaned, non-empty line. Those that are left out count as `Role.OTHER`."""
        ...
