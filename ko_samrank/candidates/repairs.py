"""Mending what analyzers do to words that they do not know."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import regex

from ko_samrank.analyzers.particles import is_particle, particle_start
from ko_samrank.analyzers.protocol import Role
from ko_samrank.candidates.lexicon import built_in_words
from ko_samrank.candidates.units import NOUN_PARTS, NOUNS, Unit

_HANGUL_TAIL = regex.compile("[가-힣]*")
_AFTER_TERM = regex.compile(r"(?<=[A-Za-z+#)\]'\"’”」』>》〉]|(?:[가-힣]{2}|[A-Za-z]-?)\d{1,4})")
_HANGUL_WORD = regex.compile(r"(?<![\p{L}\p{N}])[가-힣]{3,11}(?![가-힣])")
_DOTTED_INITIALS = regex.compile(r"(?<![\p{L}\p{N}·])[가-힣](?:·[가-힣])++(?!·)")
_LONGEST_BROKEN_NAME = 7


def broken_names(text: str, units: list[Unit]) -> Iterator[Unit]:
    """더불어민주당 is read as a verb and a noun, but a writer would have put a space between those."""
    starts = [unit.start for unit in units]
    for word in _HANGUL_WORD.finditer(text):
        inside = units[bisect_left(starts, word.start()) : bisect_left(starts, word.end())]
        while inside and inside[-1].role not in NOUN_PARTS:
            inside.pop()
        roles = {unit.role for unit in inside}
        if Role.OTHER not in roles or roles & {Role.PARTICLE, Role.VERB_SUFFIX} or inside[-1].role not in NOUNS:
            continue
        last = inside[-1]
        ends_in_full_noun = last.end - last.start > 1 or inside[-2].role in NOUNS
        if ends_in_full_noun and last.end - word.start() <= _LONGEST_BROKEN_NAME:
            yield Unit(word.start(), last.end, Role.NOUN)


def dotted_initials(text: str) -> Iterator[Unit]:
    """한·미 and 초·중·고 are one word each."""
    for match in _DOTTED_INITIALS.finditer(text):
        tail = hangul_tail(text, match.end())
        if not tail or is_particle(tail):
            yield Unit(*match.span(), Role.NOUN)


def hangul_tail(text: str, start: int) -> str:
    """The Hangul that is left of the word from here on."""
    match = _HANGUL_TAIL.match(text, start, start + 10)
    return match[0] if match else ""


def free_particles(text: str, units: list[Unit]) -> Iterator[Unit]:
    """After a Latin term, a user word or a closing mark, analyzers take 을 or 이 for a noun."""
    particle_end = 0
    user_word_end = -1
    for unit in units:
        if unit.is_user_word:
            user_word_end = unit.end
        elif unit.role in NOUN_PARTS or unit.role is Role.BOUND_NOUN:
            if unit.start == user_word_end or _AFTER_TERM.match(text, unit.start):
                tail = hangul_tail(text, unit.start)
                if is_particle(tail):
                    particle_end = unit.start + len(tail)
            if unit.end <= particle_end:
                unit = unit._replace(role=Role.PARTICLE)
        yield unit


def swallowed_particles(text: str, units: list[Unit]) -> Iterator[Unit]:
    """한빛시가 is read as 한빛 + 시가; the 한빛시는 elsewhere in the text shows where the name ends."""
    before_particle: set[str] = set()
    before_space: list[tuple[int, Unit]] = []
    start = -1
    for unit, following in pairwise(units):
        if unit.role not in NOUN_PARTS:
            continue
        start = unit.start if start < 0 else start
        if following.start == unit.end and following.role in NOUN_PARTS:
            continue
        if following.start == unit.end and following.role is Role.PARTICLE:
            before_particle.add(text[start : unit.end])
        elif text[unit.end] == " " and unit.role in NOUNS and not unit.is_user_word:
            before_space.append((start, unit))
        start = -1
    for start, last in before_space:
        word = text[start : last.end]
        is_known_name = len(word) > 3 and word[:-1] in before_particle and word not in before_particle
        is_known_name = is_known_name and "가" <= word[-2] <= "힣" and particle_start(word[-2:], bare=False) == 1
        # Few nouns end in these syllables, so 이수영의 needs no second mention.
        looks_inflected = len(word) > 1 and word[-1] in "의에를는" and word not in before_particle
        if is_known_name or (looks_inflected and word[-2:] not in built_in_words("particle_look_alikes")):
            yield Unit(last.end - 1, last.end, Role.PARTICLE)
