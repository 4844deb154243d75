"""Which stretches of a noun run are phrases."""

from collections.abc import Iterator

from ko_samrank.analyzers.protocol import Role
from ko_samrank.candidates.runs import Joint, Part, closes_word
from ko_samrank.candidates.units import NOUNS

_MOST_WORDS = 5
_MOST_PARTS = 9
_MOST_CHARACTERS = 60
# Korean analyzers cannot tell English nouns from verbs, so only brevity keeps an English clause out.
_MOST_ENGLISH_WORDS = 3
_MOST_NAME_WORDS = 5


def phrase_bounds(text: str, run: list[Part]) -> Iterator[tuple[int, int]]:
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
            # Across words, a phrase cuts into a word at one end at most; across 의, at neither.
            cuts = (opening.joint is Joint.TOUCH) + (not closes_word(run, last))
            is_ragged = words > 1 and cuts > (0 if has_genitive else 1)
            if has_noun and can_end[last] and not is_ragged:
                yield first, last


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
        return closes_word(run, index) and text[part.start].isdigit() and text[part.end : part.end + 1] not in ("%", "~")
    if part.role is Role.BOUND_NOUN:  # 누리호 2호, but not 회의 3월
        return closes_word(run, index) and text[part.start : part.end] in ("호", "호기", "호선", "차", "세대")
    if part.role is Role.SUFFIX and text[part.start : part.end] == "적":
        return False
    return True
