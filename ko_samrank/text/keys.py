"""When two spellings are the same phrase."""

import unicodedata

import regex

_IGNORED = regex.compile(r"[^\p{L}\p{N}+#.]+|(?<!\d)\.|\.(?!\d)")
_HANGUL = regex.compile("[가-힣]")


def has_hangul(text: str) -> bool:
    return bool(_HANGUL.search(text))


def phrase_key(phrase: str) -> str:
    """Fold width and case; keep only letters, digits, +, # and a point between digits."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", phrase).casefold())
