"""Mecab, through python-mecab-ko."""

from pathlib import Path
from typing import Any

from ko_samrank.analyzers.adapter import KoreanAdapter
from ko_samrank.analyzers.sejong import Tagged
from ko_samrank.errors import OptionError, first_line, needs_extra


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
        return tokens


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
