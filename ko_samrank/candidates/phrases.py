"""Which stretches of a noun run are phrases."""

from collections.abc import Iterator

from ko_samrank.analyzers.protocol import Role
from ko_samrank.candidates.lexicon import built_in_words
from ko_samrank.candidates.runs import Joint, Part, closes_word
from ko_samrank.candidates.units import NOUNS

_MOST_WORDS = 5
_MOST_PARTS = 9
_MOST_CHARACTERS = 60
# Korean analyzers cannot tell English nouns from verbs, so only brevity keeps an English clause out.
_MOST_ENGLISH_WORDS = 3
_MOST_NAME_WORDS = 5
_SHORTEST_PIECE_OF_WORD = 4
_ADNOMINAL_SUFFIXES = frozenset("적별용형")

Bounds = tuple[int, int]


def phrase_bounds(text: str, run: list[Part]) -> Iterator[Bounds]:
    """The first and last part of each phrase in the run, ordered by start, then by end."""
    can_end = [_can_end(text, run, index) for index in range(len(run))]
    for first, opening in enumerate(run):
        if not _can_start(run, first):
            continue
        words = 1
        english_words = 0
        has_noun = has_genitive = has_lower_case = False
        for last in range(first, min(len(run), first + _MOST_PARTS)):
            part = run[last]
            if last > first:
                words += part.joint in (Joint.SPACE, Joint.GENITIVE)
                has_genitive |= part.joint is Joint.GENITIVE
            if part.role is Role.FOREIGN:
                english_words += 1
                has_lower_case |= text[part.start].islower()
            has_noun |= part.role in NOUNS or part.role is Role.MODIFIER
            if (
                words > (2 if has_genitive else _MOST_WORDS)
                or english_words > (_MOST_ENGLISH_WORDS if has_lower_case else _MOST_NAME_WORDS)
                or (part.end - opening.start > _MOST_CHARACTERS and last > first)
            ):
                break
            if has_noun and can_end[last] and _stands_as_phrase(run, first, last, words, has_genitive):
                yield first, last


def cuts_word(parts: list[Part], first: int, last: int) -> int:
    """At how many of its two ends a stretch stops inside a word."""
    return (parts[first].joint is Joint.TOUCH) + (not closes_word(parts, last))


def _stands_as_phrase(run: list[Part], first: int, last: int, words: int, has_genitive: bool) -> bool:
    opening, cuts = run[first], cuts_word(run, first, last)
    if first == last and opening.is_user_word:
        return True
    if first == last and opening.is_verb_stem:  # 논의했다
        return False
    if has_genitive and opening.role is Role.NUMBER:  # 3월의 날씨
        return False
    if cuts == 0:
        return True
    if words > 1:
        return cuts == 1 and not has_genitive
    # 인공지능기술 mentions 인공지능, and AI기술 mentions AI; 목재산업 says little of 산업.
    length = run[last].end - opening.start
    opens_in_latin = first == last and opening.role is Role.FOREIGN and opening.joint is not Joint.TOUCH
    return length >= (2 if opens_in_latin else _SHORTEST_PIECE_OF_WORD)


def _can_start(run: list[Part], index: int) -> bool:
    part = run[index]
    if part.is_user_word:
        return True
    if part.role in (Role.SUFFIX, Role.BOUND_NOUN):
        return False
    if part.joint is not Joint.TOUCH:
        return True
    # 정규직 is not what 비정규직 is about, nor 19 what 코로나19 is.
    return part.role is not Role.NUMBER and run[index - 1].role not in (Role.PREFIX, Role.NUMBER)


def _can_end(text: str, run: list[Part], index: int) -> bool:
    part = run[index]
    if part.is_user_word:
        return True
    if part.role in (Role.PREFIX, Role.MODIFIER):
        return False
    if part.role is Role.NUMBER:  # 코로나19 and 윈도우 10, but not the 3 of 3차
        return (
            closes_word(run, index) and text[part.start].isdigit() and text[part.end : part.end + 1] not in ("%", "~")
        )
    if part.role is Role.BOUND_NOUN:  # 누리호 2호, but not 회의 3월
        return closes_word(run, index) and text[part.start : part.end] in ("호", "호기", "호선", "차", "세대")
    surface = text[part.start : part.end]
    if part.role is Role.SUFFIX:
        return surface not in _ADNOMINAL_SUFFIXES
    return part.joint is Joint.TOUCH or surface not in built_in_words("korean_modifiers")
