"""Flags that several commands share, and their Python values."""

import pkgutil
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ko_samrank.analyzers.protocol import Analyzer
from ko_samrank.candidates.lexicon import parse_word_list
from ko_samrank.errors import KoSamrankError, OptionError, first_line
from ko_samrank.formats.decoding import read_text
from ko_samrank.heads import Head

Profile = Annotated[str | None, Option(help="general (the default), fast, news, papers, or a profile file.")]
Model = Annotated[str | None, Option(help="A Hugging Face model's name, or its folder.")]
AnalyzerName = Annotated[str | None, Option(help="kiwi, mecab, komoran, or package.module:factory.")]
Heads = Annotated[str | None, Option(help="Score with plain SAMRank over these heads, such as L3H11,L5H2.")]
Stopwords = Annotated[Path | None, Option(help="A file of words that no phrase may hold, one a line.")]
UserWords = Annotated[Path | None, Option(help="A file of words that stay whole, one a line.")]
Device = Annotated[str, Option(help="auto, cpu, cuda or cuda:N.")]
Precision = Annotated[str, Option(help="auto, float32, bfloat16 or int8.")]

TopK = Annotated[int, Option(help="The most phrases for a document.")]
MinScore = Annotated[float, Option(help="Leave out phrases that score less (0 to 1).")]
Diversity = Annotated[float | None, Option(help="From 0 (raw order) to 1 (no phrase contains another).")]

TextField = Annotated[str | None, Option(help="The column of the text.")]
TitleField = Annotated[str | None, Option(help="The column of the title; '' for none.")]
LabelField = Annotated[str | None, Option(help="The column of the labels.")]
Encoding = Annotated[str | None, Option(help="The input's encoding. UTF-8, CP949 and UTF-16 need no flag.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def extractor_options(
    profile: str | None,
    model: str | None,
    analyzer: str | None,
    stopwords: Path | None,
    user_words: Path | None,
    device: str,
    precision: str,
    heads: str | None = None,
) -> dict[str, Any]:
    """Keyword arguments for `Extractor` and `search_heads`."""
    options = {} if heads is None else {"heads": [Head.parse(head) for head in heads.split(",")]}
    return options | {
        "profile": profile,
        "model": model,
        # No phrase holds a comma, so in a list of stop words it can only separate.
        "stopwords": parse_word_list(read_text(stopwords), also_commas=True) if stopwords else [],
        "user_words": parse_word_list(read_text(user_words)) if user_words else [],
        "analyzer": FactoryAnalyzer(analyzer) if analyzer and ":" in analyzer else analyzer,
        "device": device,
        "precision": precision,
    }


class FactoryAnalyzer:
    """The analyzer that `package.module:factory` makes. It pickles as that name, so each worker makes its own."""

    def __init__(self, reference: str) -> None:
        self.reference = reference
        # As with python -m, a module in the working folder can be named. It comes last, to shadow nothing.
        if (folder := str(Path.cwd())) not in sys.path:
            sys.path.append(folder)
        try:
            analyzer: Analyzer = pkgutil.resolve_name(reference)()
            self.name, self.analyze = analyzer.name, analyzer.analyze
        except KoSamrankError:
            raise
        except Exception as error:  # the user's own code may raise anything
            raise OptionError(
                f"The analyzer {reference!r} cannot be made ({first_line(error)}): give package.module:factory, "
                "where factory() returns an object with a name and analyze(text)."
            ) from error

    def __reduce__(self) -> tuple[type["FactoryAnalyzer"], tuple[str]]:
        return FactoryAnalyzer, (self.reference,)
