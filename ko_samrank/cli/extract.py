"""ko-samrank extract"""

import json
import sys
from typing import Annotated

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text
from typer import Argument, Option

from ko_samrank.cli import options
from ko_samrank.documents import MAX_CHARACTERS, Document, Keyphrase, check_size
from ko_samrank.errors import DocumentError, OptionError
from ko_samrank.extractor import Extractor, check_list_options
from ko_samrank.formats.decoding import GARBLED, is_garbled, read_text
from ko_samrank.formats.standard_input import as_file


def extract(
    file: Annotated[str | None, Argument(help="A text file, or - for standard input.")] = None,
    text: Annotated[str | None, Option(help="The text itself, instead of a file.")] = None,
    title: Annotated[str, Option(help="The document's title.")] = "",
    as_json: options.AsJson = False,
    top_k: options.TopK = 10,
    min_score: options.MinScore = 0.0,
    diversity: options.Diversity = None,
    profile: options.Profile = None,
    model: options.Model = None,
    analyzer: options.AnalyzerName = None,
    heads: options.Heads = None,
    stopwords: options.Stopwords = None,
    user_words: options.UserWords = None,
    device: options.Device = "auto",
    precision: options.Precision = "auto",
    encoding: options.Encoding = None,
) -> None:
    """Print the keyphrases of one document."""
    check_list_options(top_k, min_score, diversity)
    document = check_size(Document(_text_of(file, text, encoding), title))
    extractor = Extractor(
        **options.extractor_options(profile, model, analyzer, stopwords, user_words, device, precision, heads)
    )
    phrases = extractor.extract(document.text, title, top_k=top_k, min_score=min_score, diversity=diversity)
    if as_json:
        print(json.dumps([phrase.to_dict() for phrase in phrases], ensure_ascii=False))
    else:
        _print_table(phrases)


def _text_of(file: str | None, text: str | None, encoding: str | None) -> str:
    if text is not None:
        if file is not None:
            raise OptionError("Give a file or --text, not both.")
        return text
    if file is None and sys.stdin.isatty():
        raise OptionError("There is no text: give a file, --text, or - to read standard input.")
    with as_file(file or "-") as (path, name):
        text = read_text(path, encoding, name=name, most_characters=MAX_CHARACTERS)
    if is_garbled(text):
        raise DocumentError(f"{name}: {GARBLED}.")
    return text


def _print_table(phrases: list[Keyphrase]) -> None:
    if not phrases:
        print("No keyphrases were found.", file=sys.stderr)
        return
    numbers = (Column(name, justify="right") for name in ("score", "count"))
    table = Table(Column("#", justify="right"), Column("keyphrase", overflow="fold"), *numbers, box=None)
    for rank, phrase in enumerate(phrases, 1):
        table.add_row(str(rank), Text(phrase.text), f"{phrase.score:.3f}", str(len(phrase.spans + phrase.title_spans)))
    Console().print(table)
