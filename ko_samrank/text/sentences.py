"""Splitting cleaned text into sentences."""

from bisect import bisect_right
from collections.abc import Iterator

import regex

from ko_samrank.documents import Span

_BULLETS = "□■○●◦ㅇ▷▶►◇◆❍※"
# A hard-wrapped line goes on: it ends in a comma, or the next one starts in lower case.
_LINE = regex.compile(r"(?:[^\n]|(?<=,)\n|(?<=[A-Za-z])\n(?=[a-z]))+")
_QUOTED = regex.compile(
    r"“[^“”]{1,600}”|‘(?!\d\d[년.)])[^‘’]{1,300}’|「[^「」]{1,300}」|『[^『』]{1,300}』"  # ‘24년 is a year
    r"|\([^()]{1,300}\)|\[[^\[\]]{1,300}\]|[<‹〈《][^<‹〈《>›〉》]{1,100}[>›〉》]"
    r"|(?<![\p{Latin}\d])\"(?=\S)[^\"]{1,600}\"|(?<!\S)'(?=[^\s\d])[^']{1,300}'"
)
_ABBREVIATIONS = (
    "Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|Inc|Ltd|Co|Corp|vs|No|Fig|Eq|al|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|Gen|Sen|Rep|Gov"
)
_CLOSERS = r"[\"'”’」』)]*+"
_BREAK = regex.compile(
    "|".join(
        [
            # Not a number (8. 13.), a list's letter (가.), an initial or an abbreviation; nor “…다.” 라고 했다.
            rf"(?:(?<!\d|^[가-하]|\s[가나다라마바사]|\b[A-Za-z]|\b(?:{_ABBREVIATIONS}))(?<!\.)\.++|(?<![!?])[!?]++){_CLOSERS}"
            r"(?=\s)(?!\s(?:이?라[고며는]|하고)\s|(?<!\.)\s(?:고|며|등)\s)(?!(?<=[^. ])\s[a-z])",
            r"(?<=\w\w\d)\.(?= \p{Lu}\p{Ll})",  # in 2019. The
            # The space was left out.
            rf"(?<=[가-힣][다요]\.)(?=[가-힣A-Z\d“‘(\[{_BULLETS}])(?!이?라[고며는]|하고|고\s)",
            rf"(?:。|(?<=[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}])[!?])[!?]*+{_CLOSERS}",
            rf"(?<=\s)(?=[{_BULLETS}](?![{_BULLETS}]| ?[씨군양](?:\s|[가는를의와이은을과])))",  # but 김 ○○ is a name
        ]
    )
)
_CONTENT = regex.compile(rf"(?:\s|[{_BULLETS}](?![{_BULLETS}])|[-*•·▲△](?=\s))*+(\S.*(?<=\S))?", regex.DOTALL)
_LETTER = regex.compile(r"\p{L}")


def sentence_spans(text: str) -> list[Span]:
    """In order, without their bullets. A stretch that holds no letter is no sentence."""
    spans = []
    for line in _LINE.finditer(text):
        start = line.start()
        for end in (*(line.start() + cut for cut in _cuts(line[0])), line.end()):
            content = _CONTENT.match(text, start, end)
            if content and content[1] and _LETTER.search(content[1]):
                spans.append(content.span(1))
            start = end
    return spans


def _cuts(line: str) -> Iterator[int]:
    """A quotation stays in the sentence that quotes it, however many it holds."""
    quoted = [match.span() for match in _QUOTED.finditer(line)]
    for match in _BREAK.finditer(line):
        last_opened = bisect_right(quoted, (match.end(), 0)) - 1
        if last_opened < 0 or quoted[last_opened][1] <= match.end():
            yield match.end()
