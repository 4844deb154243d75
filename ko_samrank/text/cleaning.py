"""Text that every analyzer and tokenizer can take, with a map back to the original offsets."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import regex

from ko_samrank.arrays import Ints

# Stands for an emoji or a control: it ends a phrase, and its spaces keep BERT from making one [UNK] of the word.
_SEPARATOR = " | "

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Default_Ignorable_Code_Point}--\u3164\uffa0]+", regex.V1)
_UNREADABLE = regex.compile(
    r"[[\p{Cc}\p{Cs}\p{Co}\p{Cn}\p{Extended_Pictographic}\ufffd[\U00010000-\U0010ffff--\p{L}\p{Nd}]]--\s]+", regex.V1
)
_UNNORMALIZED = regex.compile(
    r"[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?|[가-힣][\u11a8-\u11c2]|\S\p{M}+|[^\x00-\x7f가-힣\u4e00-\u9fff\s]"
)
_LOOSE_SPACE = regex.compile(r"\A\s+|\s{2,}|[^\S \n]|\s\Z")
_LINE_BREAK = regex.compile(r"[\n\r\v\f\x85\u2028\u2029]")
# NFKC would glue list markers (①, ㉮) to the next word, and turn ㅋ into half a syllable.
_KEPT_AS_WRITTEN = regex.compile(r"[\u2460-\u24ff\u3131-\u318e\u3200-\u32ff\u00bc-\u00be…]")
_LOOK_ALIKES = dict.fromkeys("ㆍᆞ‧・･∙⋅․", "·") | dict.fromkeys("‐‑", "-") | dict.fromkeys("\u3164\uffa0", " ")


@dataclass(frozen=True)
class CleanText:
    """Character i of `text` came from `starts[i]:ends[i]` of the original."""

    text: str
    starts: Ints
    ends: Ints

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return int(self.starts[start]), int(self.ends[end - 1])


def clean(original: str) -> CleanText:
    """Give composed, half-width text whose only whitespace is single spaces and single newlines between words."""
    positions = np.arange(len(original), dtype=np.int32)
    cleaned = CleanText(original, positions, positions + 1)
    cleaned = _substitute(cleaned, _INVISIBLE, lambda _: "")
    cleaned = _substitute(cleaned, _UNREADABLE, lambda _: _SEPARATOR)
    cleaned = _substitute(cleaned, _UNNORMALIZED, _normalize)
    return _substitute(cleaned, _LOOSE_SPACE, _tighten)


def _normalize(match: regex.Match[str]) -> str:
    piece = match[0]
    if piece in _LOOK_ALIKES:
        return _LOOK_ALIKES[piece]
    if _KEPT_AS_WRITTEN.match(piece):
        return piece
    normal = unicodedata.normalize("NFKC", piece)
    # A phrase must not begin inside one character, as the C of ℃ would.
    falls_apart = len(normal) > 1 and not (normal.isascii() and normal.isalnum())
    return unicodedata.normalize("NFC", piece) if falls_apart else normal


def _tighten(match: regex.Match[str]) -> str:
    if match.start() == 0 or match.end() == len(match.string):
        return ""
    return "\n" if _LINE_BREAK.search(match[0]) else " "


def _substitute(
    source: CleanText, pattern: regex.Pattern[str], replace: Callable[[regex.Match[str]], str]
) -> CleanText:
    """Like `pattern.sub`; each new character maps back to the whole of what it replaced."""
    pieces: list[str] = []
    starts: list[Ints] = []
    ends: list[Ints] = []
    done = 0
    for match in pattern.finditer(source.text):
        new = replace(match)
        if new == match[0]:
            continue
        start, end = match.span()
        pieces += [source.text[done:start], new]
        starts += [source.starts[done:start], source.starts[start : start + 1].repeat(len(new))]
        ends += [source.ends[done:start], source.ends[end - 1 : end].repeat(len(new))]
        done = end
    if not pieces:
        return source
    return CleanText(
        "".join(pieces) + source.text[done:],
        np.concatenate([*starts, source.starts[done:]]),
        np.concatenate([*ends, source.ends[done:]]),
    )
