"""Abbreviations that a text defines itself: 중소벤처기업부(이하 중기부), 인공지능(AI), AI(인공지능)."""

from collections import defaultdict

import regex

from ko_samrank.candidates.finder import Candidates
from ko_samrank.candidates.runs import Joint
from ko_samrank.text.keys import phrase_key

_QUOTES = "'\"‘’“”「」『』"
# The definition is the last item in the brackets: (장관 홍길동, 이하 '중기부'라 한다).
_BRACKETS = regex.compile(
    rf"[{_QUOTES}]? ?\((?:[^()\n]{{1,80}}[,;:] ?|[^()\n]{{1,80}} (?=이하))?(?P<hereafter>(?:이하|약칭):? ?)?"
    rf"[{_QUOTES}]?(?P<inner>[^(),;:\n{_QUOTES}]{{2,40}}?)[{_QUOTES}]?(?:이?라고? ?(?:한다|함)\.?)?\)"
)
_ACRONYM = regex.compile(r"(?=(?:[^A-Z]*[A-Z]){2})[A-Z][A-Za-z&\-]{1,7}")
# A Korean term has about two syllables for each word of its English name.
_LEAST_SYLLABLES_PER_INITIAL = 1.5


def abbreviation_pairs(found: Candidates) -> list[tuple[int, int]]:
    """(long form, short form) as indices of candidates. A candidate is in one pair at most."""
    matches = list(_BRACKETS.finditer(found.page.text))
    if not matches:
        return []
    index_of = {key: index for index, key in enumerate(found.keys)}
    ending_at: dict[int, list[int]] = defaultdict(list)
    for owner, end, first in zip(found.owners.tolist(), found.ends.tolist(), found.first_parts.tolist(), strict=True):
        if found.parts[first].joint is not Joint.TOUCH:
            ending_at[end].insert(0, owner)  # shortest first

    pairs: list[tuple[int, int]] = []
    taken: set[int] = set()
    for match in matches:
        inner = index_of.get(phrase_key(match["inner"]))
        if inner is None:
            continue
        pair = _pair(found.texts, ending_at[match.start()], inner, is_declared=bool(match["hereafter"]))
        if pair and taken.isdisjoint(pair):
            pairs.append(pair)
            taken.update(pair)
    return pairs


def _pair(texts: list[str], before: list[int], inner: int, *, is_declared: bool) -> tuple[int, int] | None:
    before = [outer for outer in before if outer != inner]
    for outer in before:
        if _abbreviates(texts[inner], texts[outer]):
            return outer, inner
    if before and _abbreviates(texts[before[0]], texts[inner]):
        return inner, before[0]
    short = phrase_key(texts[inner])
    for outer in before if is_declared else []:
        long = phrase_key(texts[outer])
        # 위원회 for 개인정보보호위원회 only refers back, and would make a poor tag.
        if not long.endswith(short) and (_is_subsequence(short, long) or _ACRONYM.fullmatch(texts[inner])):
            return outer, inner
    return None


def _abbreviates(short_text: str, long_text: str) -> bool:
    short, long = phrase_key(short_text), phrase_key(long_text)
    if len(short) >= len(long):
        return False
    if _ACRONYM.fullmatch(short_text) and not long.isascii():
        return short not in long and len(long) >= _LEAST_SYLLABLES_PER_INITIAL * len(short)
    return short[0] == long[0] and short not in long and _is_subsequence(short, long)


def _is_subsequence(short: str, long: str) -> bool:
    letters = iter(long)
    return all(letter in letters for letter in short)
