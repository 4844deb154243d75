"""Mecab, through python-mecab-ko."""

from pathlib import Path
from typing import Any

from ko_samrank.analyzers.adapter import KoreanAdapter
from ko_samrank.analyzers.sejong import Tagged
from ko_samrank.errors import OptionError, first_line, needs_extra

_NOUN_TAGS = ("NNG", "NNP")
_IN_COMPOUNDS = frozenset("과이인해도가의로")


class MecabAnalyzer(KoreanAdapter):
    """Mecab. Its user dictionary is a compiled .dic file."""

    name = "mecab"

    def _start(self, user_dictionary: Path | None) -> Any:
        with needs_extra("mecab", "The Mecab analyzer"):
            from mecab import MeCab
        try:
            return MeCab(user_dictionary_path=user_dictionary)
        except Exception as error:  # the binding's error class is private
            if user_dictionary is None:
                raise
            raise OptionError(
                f"Mecab cannot read {user_dictionary} ({first_line(error)}): "
                "compile it with python -m mecab dict-index."
            ) from error

    def _tag(self, engine: Any, text: str) -> list[Tagged]:
        tokens: list[Tagged] = []
        start = 0
        for morpheme in engine.parse(text):
            # Mecab's own spans leave out some whitespace; its surfaces are exact and in order.
            start = text.index(morpheme.surface, start)
            tokens += _parts(morpheme, start)
            start += len(morpheme.surface)
        return _rejoin_compounds(text, tokens)


def _rejoin_compounds(text: str, tokens: list[Tagged]) -> list[Tagged]:
    """Mecab finds particles inside compounds (산림|과|학원, 장애|인|시설), where spaced text has none."""
    joined: list[Tagged] = []
    for token in tokens:
        joined.append(token)
        if len(joined) >= 3 and token[2] in _NOUN_TAGS:
            before, middle = joined[-3:-1]
            is_one_word = before[1] == middle[0] and middle[1] == token[0]
            is_grammar = middle[2].startswith(("J", "VCP", "XSV", "XSA"))
            if before[2] in _NOUN_TAGS and is_one_word and is_grammar and text[middle[0] : middle[1]] in _IN_COMPOUNDS:
                joined[-3:] = [(before[0], token[1], before[2])]
    return joined


def _parts(morpheme: Any, start: int) -> list[Tagged]:
    """Open a dictionary compound (핵 + 실험), or a noun that comes with its particle (NNG+JX)."""
    end = start + len(morpheme.surface)
    if morpheme.pos.startswith("NN") and morpheme.feature.expression:
        parts = [part.split("/")[:2] for part in morpheme.feature.expression.split("+")]
        if all(len(part) == 2 for part in parts) and "".join(form for form, _ in parts) == morpheme.surface:
            is_name = morpheme.pos == "NNP"
            tokens = []
            for form, tag in parts:
                tokens.append((start, start + len(form), tag if "+" in morpheme.pos else _noun_tag(tag, is_name)))
                start += len(form)
            return tokens
    is_fused = morpheme.pos.startswith("NN") and "+" in morpheme.pos
    return [(start, end, "FUSED" if is_fused else morpheme.pos)]


def _noun_tag(tag: str, is_name: bool) -> str:
    """The part of a compound noun is a noun, whatever it would be alone."""
    if tag in ("XPN", "XSN"):
        return tag
    return "NNP" if is_name else "NNG"
