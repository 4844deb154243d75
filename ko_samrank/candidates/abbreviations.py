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
_ACRONYM = regex.compile(r"(?=(?:[^A-Z]*[A-Z]){2})[A-Z][A-Za-z&]{1,7}")
# After these, brackets give an example or a name: 미국 방송사(CNN).
_KINDS_OF_THING = (
    "방송사",
    "경쟁사",
    "통신사",
    "제조사",
    "항공사",
    "언론사",
    "계열사",
    "회사",
    "업체",
    "브랜드",
    "매체",
)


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
    short = phrase_key(texts[inner])
    if spelled_out := [outer for outer in before if _abbreviates(texts[inner], texts[outer])]:
        if phrase_key(texts[spelled_out[0]]).isascii() or not short.isascii():
            return spelled_out[0], inner
        # Nothing marks where a Korean term begins, so take the usual length for an acronym of this many letters.
        return min(spelled_out, key=lambda outer: abs(len(phrase_key(texts[outer])) - 1.5 * len(short) - 1.1)), inner
    if before and _abbreviates(texts[before[0]], texts[inner]):
        return inner, before[0]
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
        return short not in long and len(long) > max(3, len(short)) and not long.endswith(_KINDS_OF_THING)
    is_clipped = long.startswith(short) and len(short) >= 3 and " " not in long_text  # 서울대학교(서울대)
    return is_clipped or (short[0] == long[0] and short not in long and _is_subsequence(short, long))


def _is_subsequence(short: str, long: str) -> bool:
    letters = iter(long)
    return all(letter in letters for letter in short)
