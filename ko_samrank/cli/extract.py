"""ko-samrank extract"""

import json
import sys

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ko_samrank.cli import models, one_document, options
from ko_samrank.documents import Keyphrase
from ko_samrank.extractor import check_list_options


def extract(
    file: one_document.File = None,
    text: one_document.Text = None,
    title: one_document.Title = "",
    as_json: options.AsJson = False,
    top_k: options.TopK = 10,
    min_score: options.MinScore = 0.0,
    diversity: options.Diversity = None,
    encoding: options.Encoding = None,
    checkpoint: models.Checkpoint = None,
    *,
    setup: options.Setup,
) -> None:
    """Print the keyphrases of one document."""
    check_list_options(top_k, min_score, diversity)
    document = one_document.read_document(file, text, title, encoding)
    extractor = models.load_extractor(setup, checkpoint)
    phrases = extractor.extract(document.text, title, top_k=top_k, min_score=min_score, diversity=diversity)
    if as_json:
        print(json.dumps([phrase.to_dict() for phrase in phrases], ensure_ascii=False))
    else:
        _print_table(phrases)


def _print_table(phrases: list[Keyphrase]) -> None:
    if not phrases:
        print("No keyphrases were found.", file=sys.stderr)
        return
    numbers = (Column(name, justify="right") for name in ("score", "count"))
    table = Table(Column("#", justify="right"), Column("keyphrase", overflow="fold"), *numbers, box=None)
    for rank, phrase in enumerate(phrases, 1):
        count = "absent" if phrase.absent else str(len(phrase.spans + phrase.title_spans))
        table.add_row(str(rank), Text(phrase.text), f"{phrase.score:.3f}", count)
    Console().print(table)
