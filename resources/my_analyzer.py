"""An in-house analyzer to copy: `Extractor(analyzer=MyAnalyzer())`, or `--analyzer my_analyzer:MyAnalyzer`."""

import re

from ko_samrank import Morpheme, Role

WORD = re.compile(r"(?P<stem>\w+?)(?P<particle>에서|으로|[은는이가을를의에와과로])?\b")


class MyAnalyzer:
    name = "my-analyzer"

    def analyze(self, text):
        """Call your own tagger here, and map its tags to roles. This one only strips particles."""
        for word in WORD.finditer(text):
            if not word[0].endswith(("다", "고", "며")):
                yield Morpheme(*word.span("stem"), Role.NOUN)
            if word["particle"]:
                yield Morpheme(*word.span("particle"), Role.PARTICLE)
