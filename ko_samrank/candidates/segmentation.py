"""The analyzer's morphemes, regrouped into the smallest pieces that phrases are made of.

Analyzers disagree most on Latin terms, numbers and names, so these are settled here, in one way for all of them.
"""

from bisect import bisect_right
from collections.abc import Iterator

import regex

from ko_samrank.analyzers.particles import is_particle
from ko_samrank.analyzers.protocol import Analyzer, Role
from ko_samrank.candidates.lexicon import Lexicon, built_in_words
from ko_samrank.candidates.noise import amount_spans, noise_spans
from ko_samrank.candidates.repairs import (
    broken_names,
    dotted_initials,
    free_particles,
    hangul_tail,
    swallowed_particles,
)
from ko_samrank.candidates.units import NOUN_PARTS, NOUNS, Unit, overlay
from ko_samrank.errors import KoSamrankError
from ko_samrank.text.keys import has_hangul
from ko_samrank.text.page import short_lines

_ALPHANUMERIC = r"[\p{Latin}\p{Greek}0-9]++"
# GPT-4, 5G, C++, Node.js, R&D, 3.5, 5·18. A full stop before a capitalised word is the end of a sentence.
_TERM = regex.compile(
    rf"{_ALPHANUMERIC}(?:(?:[-_&'’]|\.(?!\p{{Lu}}\p{{Ll}})|(?<=\d)[,·:](?=\d)){_ALPHANUMERIC})*+"
    r"(?:(?<=\p{L})(?:\+\+|[+#](?![\p{Latin}\d])))?"
)
_WORD_PIECE = regex.compile(r"[\p{L}\p{N}\p{M}]+|\S")
_LETTER = regex.compile(r"\p{L}")
_NOT_A_NOUN = regex.compile(r"[^\p{L}\p{N}]|[\u1100-\u11ff\u3131-\u318e]+|\p{No}")
_LONGEST_TERM = 40


def find_units(text: str, analyzer: Analyzer, user_words: Lexicon) -> list[Unit]:
    """Units in order, without overlap. Text that no unit covers ends a phrase."""
    units = list(_analyze(text, analyzer))
    units = overlay(units, broken_names(text, units))
    units = overlay(units, dotted_initials(text))
    units = overlay(units, _terms(text, units))
    units = overlay(units, (Unit(start, end, Role.OTHER) for start, end in noise_spans(text)))
    if user_words:
        units = overlay(units, _user_words(text, units, user_words))
    units = list(free_particles(text, units))
    units = overlay(units, swallowed_particles(text, units))
    return overlay(units, _amounts(text, units))


def _analyze(text: str, analyzer: Analyzer) -> Iterator[Unit]:
    for offset, line in short_lines(text):
        done = 0
        for start, end, role in sorted(_checked_morphemes(line, analyzer), key=lambda morpheme: morpheme[0]):
            start = max(start, done)
            if end <= start:
                continue
            done = end
            surface = line[start:end]
            if role not in NOUN_PARTS or (surface.isalpha() and surface[0] >= "가"):
                yield Unit(offset + start, offset + end, role)
                continue
            # A dictionary entry may hold spaces or marks (메모리 맵, -4); its words are units of their own.
            for piece in _WORD_PIECE.finditer(line, start, end):
                piece_role = Role.OTHER if _NOT_A_NOUN.fullmatch(piece[0]) else role
                yield Unit(offset + piece.start(), offset + piece.end(), piece_role)


def _checked_morphemes(line: str, analyzer: Analyzer) -> Iterator[tuple[int, int, Role]]:
    for morpheme in analyzer.analyze(line):
        try:
            start, end, role = morpheme.start, morpheme.end, Role(morpheme.role)
            is_valid = 0 <= start <= end <= len(line)
        except (AttributeError, TypeError, ValueError):
            is_valid = False
        if not is_valid:
            raise KoSamrankError(
                f"The analyzer {analyzer.name!r} gave {morpheme!r} for a line of {len(line)} characters: "
                f"a morpheme needs a start and an end within the line, and a role among {', '.join(Role)}."
            )
        yield start, end, role


def _terms(text: str, units: list[Unit]) -> Iterator[Unit]:
    ends = [unit.end for unit in units]
    function_words = built_in_words("english_stop")
    is_korean = has_hangul(text)
    for match in _TERM.finditer(text):
        term, (start, end) = match[0], match.span()
        roles = [unit.role for unit in units[bisect_right(ends, start) : bisect_right(ends, end - 1) + 1]]
        # IT, WHO and the A of 비타민 A are not function words.
        is_function_word = not term.isupper() and term.lower().replace("’", "'") in function_words
        opens_english = term in ("A", "I") and regex.match(r" [a-z]", text, pos=end)
        if is_function_word or opens_english or len(term) > _LONGEST_TERM:
            role = Role.OTHER
        elif not _LETTER.search(term):
            role = Role.NUMBER
        elif NOUNS.intersection(roles):
            # Outside Korean text, an analyzer that calls a Latin word a noun has tagged it, not guessed.
            role = Role.FOREIGN if is_korean or Role.FOREIGN in roles else next(filter(NOUNS.__contains__, roles[::-1]))
        else:
            role = Role.MODIFIER if Role.MODIFIER in roles else Role.OTHER
        yield Unit(start, end, role)


def _user_words(text: str, units: list[Unit], user_words: Lexicon) -> Iterator[Unit]:
    unit_ends = {unit.end for unit in units}
    word_starts = {match.start() for match in regex.finditer(r"(?<![\p{L}\p{N}])\S", text)}
    done = 0
    for start in sorted(word_starts.union(unit.start for unit in units)):
        if start < done:
            continue
        for end in reversed(list(user_words.ends(text, start))):
            if end in unit_ends or not text[end : end + 1].isalnum() or is_particle(hangul_tail(text, end)):
                yield Unit(start, end, Role.PROPER_NOUN, is_user_word=True)
                done = end
                break


def _amounts(text: str, units: list[Unit]) -> Iterator[Unit]:
    """300억 원 is an amount; 52시간제 and 2세대 only begin like one."""
    ends = [unit.end for unit in units]
    for start, end in amount_spans(text):
        last = bisect_right(ends, end - 1)
        if last == len(units) or ends[last] != end:
            continue
        following = units[last + 1] if last + 1 < len(units) else None
        continues = following and following.start == end and following.role in NOUN_PARTS
        if continues and following and text[following.start : following.end] not in built_in_words("loose_suffixes"):
            continue
        if not any(unit.is_user_word for unit in units[bisect_right(ends, start) : last + 1]):
            yield Unit(start, end, Role.OTHER)
