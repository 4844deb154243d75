"""Morphological analyzers behind one protocol."""

from ko_samrank.analyzers.adapter import KoreanAdapter
from ko_samrank.analyzers.kiwi import KiwiAnalyzer
from ko_samrank.analyzers.komoran import KomoranAnalyzer
from ko_samrank.analyzers.mecab import MecabAnalyzer
from ko_samrank.analyzers.protocol import Analyzer
from ko_samrank.analyzers.spacy import PREFIX, SpacyAnalyzer
from ko_samrank.errors import OptionError

BUILT_IN: dict[str, type[KoreanAdapter]] = {"kiwi": KiwiAnalyzer, "mecab": MecabAnalyzer, "komoran": KomoranAnalyzer}


def stored_analyzer(name: str, holder: str) -> Analyzer:
    """Start the analyzer that a profile or a checkpoint names. It may name a spaCy pipeline, but not a path to one."""
    if name not in BUILT_IN and not (name.startswith(PREFIX) and name.removeprefix(PREFIX).isidentifier()):
        raise OptionError(
            f"The {holder} was fitted with the analyzer {name!r}, which is not built in: "
            "pass it as analyzer=, or as --analyzer package.module:factory."
        )
    return resolve_analyzer(name)


def resolve_analyzer(analyzer: str | Analyzer) -> Analyzer:
    """Start the analyzer of this name, or check that the object is one. A name loads nothing else."""
    if isinstance(analyzer, str):
        if analyzer.startswith(PREFIX):
            return SpacyAnalyzer(analyzer.removeprefix(PREFIX))
        if analyzer not in BUILT_IN:
            raise OptionError(
                f"There is no built-in analyzer {analyzer!r}: use {', '.join(BUILT_IN)}, spacy:PIPELINE, or pass "
                "your own (an object in Python, --analyzer package.module:factory on the command line)."
            )
        return BUILT_IN[analyzer]()
    is_analyzer = isinstance(getattr(analyzer, "name", None), str) and callable(getattr(analyzer, "analyze", None))
    if isinstance(analyzer, type) or not is_analyzer:
        raise OptionError(f"{analyzer!r} is not an analyzer: pass an instance that has a name and analyze(text).")
    return analyzer
