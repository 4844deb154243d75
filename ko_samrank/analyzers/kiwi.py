"""Kiwi, the default analyzer."""

import warnings
from pathlib import Path
from typing import Any

from ko_samrank.analyzers.adapter import KoreanAdapter
from ko_samrank.analyzers.sejong import Tagged
from ko_samrank.errors import OptionError, first_line


class KiwiAnalyzer(KoreanAdapter):
    """Kiwi. Its user dictionary is a UTF-8 file of `word<TAB>tag` lines."""

    name = "kiwi"

    def _start(self, user_dictionary: Path | None) -> Any:
        from kiwipiepy import Kiwi

        # Kiwi's own threads hang after a fork. Its multi-word names double its start and join across particles.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # that 0 now means no threads
            kiwi = Kiwi(num_workers=0, load_multi_dict=False, load_typo_dict=False)
        if user_dictionary:
            try:
                kiwi.load_user_dictionary(str(user_dictionary))
            except Exception as error:  # Kiwi raises the bare class
                raise OptionError(
                    f"Kiwi cannot read {user_dictionary} ({first_line(error)}): write UTF-8 lines of word<TAB>tag."
                ) from error
        return kiwi

    def _tag(self, engine: Any, text: str) -> list[Tagged]:
        from kiwipiepy import Match

        # Addresses and serial numbers are found later, in one way for all analyzers.
        tokens = engine.tokenize(text, match_options=Match(0))
        return [(token.start, token.end, _plain_tag(token, text)) for token in tokens]


def _plain_tag(token: Any, text: str) -> str:
    tag: str = token.tag.partition("-")[0]
    # In 학굔 (학교 + ㄴ) the particle is inside the noun's last syllable, and no span leaves it out.
    last = text[token.end - 1]
    is_fused = tag.startswith("NN") and "가" <= last <= "힣" and token.form[-1:] != last
    return "FUSED" if is_fused else tag
