"""Komoran, through konlpy and a Java virtual machine."""

import re
from pathlib import Path
from typing import Any

from ko_samrank.analyzers.adapter import KoreanAdapter
from ko_samrank.analyzers.sejong import Tagged
from ko_samrank.errors import KoSamrankError, first_line, needs_extra

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class KomoranAnalyzer(KoreanAdapter):
    """Komoran. Its user dictionary is a UTF-8 file of `word<TAB>tag` lines."""

    name = "komoran"

    def _start(self, user_dictionary: Path | None) -> Any:
        with needs_extra("komoran", "The Komoran analyzer"):
            import jpype
            from konlpy.tag import Komoran
        try:
            komoran = Komoran(userdic=user_dictionary and str(user_dictionary))
        except (jpype.JVMNotFoundException, jpype.JVMNotSupportedException, OSError) as error:
            raise KoSamrankError(
                f"Komoran needs Java ({first_line(error)}): install a runtime, "
                "for example with apt-get install default-jre-headless, and set JAVA_HOME."
            ) from error
        # konlpy's own methods give no offsets; the Java object's tokens do.
        return komoran.jki

    def _tag(self, engine: Any, text: str) -> list[Tagged]:
        # Java counts UTF-16 units. The only astral characters in clean text are letters, so a Hanja can stand in.
        tokens = engine.analyze(_ASTRAL.sub("字", text)).getTokenList()
        return [
            (int(token.getBeginIndex()), min(int(token.getEndIndex()), len(text)), str(token.getPos()))
            for token in tokens
        ]
