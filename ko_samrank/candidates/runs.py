"""Noun runs: the longest stretches of units that a phrase can be taken from."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import regex

from ko_samrank.analyzers.protocol import Role
from ko_samrank.candidates.lexicon import Lexicon, built_in_words
from ko_samrank.candidates.units import NOUN_PARTS, NOUNS, Unit
from ko_samrank.text.keys import has_hangul


class Joint(IntEnum):
    """What lies between a part and the one before it."""

    START = 0  # the run begins here
    TOUCH = 1
    SPACE = 2  # or where two words meet in a language that writes no spaces
    MARK = 3  # 임신·출산, K-방역
    GENITIVE = 4  # 삶의 질, 심볼 간 간섭


@dataclass(slots=True)
class Part:
    """A unit in its run."""

    start: int
    end: int
    role: Role
    joint: Joint
    is_user_word: bool
    is_verb_stem: bool = False


_COUNTING = (Role.NUMBER, Role.BOUND_NOUN)
_AFFIXES = (Role.SUFFIX, Role.BOUND_NOUN)
_UNSPACED_SCRIPT = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")
_MARKS = frozenset("·-/&+")
_GENITIVES = frozenset({"의", "의 ", " 간 ", "간 "})


def find_runs(text: str, units: list[Unit], stopwords: Lexicon) -> Iterator[list[Part]]:
    for run in _unbroken_runs(text, units):
        yield from _split_at_stopwords(text, run, stopwords)


def _unbroken_runs(text: str, units: list[Unit]) -> Iterator[list[Part]]:
    run: list[Part] = []
    loose_suffixes = built_in_words("loose_suffixes")
    is_unspaced = not has_hangul(text) and _UNSPACED_SCRIPT.search(text)
    for unit in units:
        last = run[-1] if run else None
        gap = text[last.end : unit.start] if last and unit.start - last.end <= 3 else "\n"
        if last and unit.role is Role.VERB_SUFFIX and not gap:
            last.is_verb_stem = True
        role = _role_in_run(text[unit.start : unit.end], unit, last if not gap else None, loose_suffixes)
        if role is None:
            continue
        joint = _joint(gap)
        if joint is Joint.TOUCH and is_unspaced and role not in _AFFIXES and last and last.role is not Role.PREFIX:
            joint = Joint.SPACE
        if joint is Joint.START and run:
            yield run
            run = []
        run.append(Part(unit.start, unit.end, role, joint, unit.is_user_word))
    if run:
        yield run


def _role_in_run(surface: str, unit: Unit, touched: Part | None, loose_suffixes: frozenset[str]) -> Role | None:
    """None for a unit that is no part of any phrase."""
    if unit.role in _AFFIXES:
        if touched is None or surface in loose_suffixes:
            return None
        if touched.role is Role.BOUND_NOUN and surface in ("제", "권"):  # 4일제 and 5만원권 are things, not amounts
            return Role.NOUN
        return Role.BOUND_NOUN if touched.role in _COUNTING else Role.SUFFIX
    if touched and touched.role in _COUNTING and unit.role in NOUNS and surface in built_in_words("counters"):
        return Role.BOUND_NOUN
    return unit.role if unit.role in NOUN_PARTS else None


def _joint(gap: str) -> Joint:
    if not gap:
        return Joint.TOUCH
    if gap == " ":
        return Joint.SPACE
    if gap in _MARKS:
        return Joint.MARK
    return Joint.GENITIVE if gap in _GENITIVES else Joint.START


def _split_at_stopwords(text: str, run: list[Part], stopwords: Lexicon) -> Iterator[list[Part]]:
    """A stop word counts where it is whole words: 현재 ends a run, 현재가치 does not."""
    word_ends = {part.end: index for index, part in enumerate(run) if closes_word(run, index)}
    first = index = 0
    while index < len(run):
        last = -1
        if run[index].joint is not Joint.TOUCH:
            last = max((word_ends.get(end, -1) for end in stopwords.ends(text, run[index].start)), default=-1)
        if last < 0 or any(part.is_user_word for part in run[index : last + 1]):
            index += 1
            continue
        if index > first:
            yield run[first:index]
        first = index = last + 1
        if first < len(run):
            run[first].joint = Joint.START
    if first < len(run):
        yield run[first:]


def closes_word(run: list[Part], index: int) -> bool:
    return index + 1 == len(run) or run[index + 1].joint is not Joint.TOUCH
