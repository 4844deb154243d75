"""Flags that several commands share, and their Python values."""

import pkgutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ko_samrank.analyzers.protocol import Analyzer
from ko_samrank.analyzers.spacy import PREFIX as SPACY_PREFIX
from ko_samrank.candidates.lexicon import parse_word_list
from ko_samrank.errors import KoSamrankError, OptionError, first_line
from ko_samrank.formats.decoding import read_text
from ko_samrank.heads import Head

TopK = Annotated[int, Option(help="The most phrases for a document.")]
MinScore = Annotated[float, Option(help="Leave out phrases that score less (0 to 1).")]
Diversity = Annotated[float | None, Option(help="From 0 (raw order) to 1 (no phrase contains another).")]

TextField = Annotated[str | None, Option(help="The column of the text.")]
TitleField = Annotated[str | None, Option(help="The column of the title; '' for none.")]
SummaryField = Annotated[str | None, Option(help="The column of the summary; '' for none.")]
Encoding = Annotated[str | None, Option(help="The input's encoding. UTF-8, CP949 and UTF-16 need no flag.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Model = Annotated[str | None, Option(help="A Hugging Face model's name, or its folder.")]
AnalyzerName = Annotated[str | None, Option(help="kiwi, mecab, komoran, spacy:PIPELINE, or package.module:factory.")]
Device = Annotated[str, Option(help="auto, cpu, cuda or cuda:N.")]


@dataclass(frozen=True)
class SearchSetup:
    """The flags behind the options that `Extractor` and `search_heads` share."""

    profile: Annotated[str | None, Option(help="general (the default), fast, news, papers, or a profile file.")] = None
    model: Model = None
    analyzer: AnalyzerName = None
    stopwords: Annotated[Path | None, Option(help="A file of words that no phrase may hold, one a line.")] = None
    user_words: Annotated[Path | None, Option(help="A file of words that stay whole, one a line.")] = None
    device: Device = "auto"
    precision: Annotated[str, Option(help="auto, float32, bfloat16 or int8.")] = "auto"

    @property
    def files(self) -> list[Path]:
        """The word lists, which no output may replace."""
        return [path for path in (self.stopwords, self.user_words) if path]

    def keywords(self) -> dict[str, Any]:
        return vars(self) | {
            # No phrase holds a comma, so in a list of stop words it can only separate.
            "stopwords": parse_word_list(read_text(self.stopwords), also_commas=True) if self.stopwords else [],
            "user_words": parse_word_list(read_text(self.user_words)) if self.user_words else [],
            "analyzer": analyzer_of(self.analyzer),
        }


@dataclass(frozen=True)
class Setup(SearchSetup):
    heads: Annotated[str | None, Option(help="Score with plain SAMRank over these heads, such as L3H11,L5H2.")] = None

    @property
    def files(self) -> list[Path]:
        """The profile too; only a search may write over that."""
        return [*super().files, *([Path(self.profile)] if self.profile else [])]

    def keywords(self) -> dict[str, Any]:
        heads = None if self.heads is None else [Head.parse(head) for head in self.heads.split(",")]
        return super().keywords() | {"heads": heads}


@dataclass(frozen=True)
class Columns:
    """The flags behind the options of `read_documents`."""

    text_field: TextField = None
    title_field: TitleField = None
    label_field: Annotated[str | None, Option(help="The column of the labels.")] = None
    encoding: Encoding = None


def analyzer_of(flag: str | None) -> str | Analyzer | None:
    return FactoryAnalyzer(flag) if flag and ":" in flag and not flag.startswith(SPACY_PREFIX) else flag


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
