"""ko-samrank summarize"""

import json
import sys
from typing import Annotated

from typer import Option

from ko_samrank.cli import models, one_document, options
from ko_samrank.errors import check_count
from ko_samrank.text.cleaning import clean


def summarize(
    file: one_document.File = None,
    text: one_document.Text = None,
    title: one_document.Title = "",
    sentences: Annotated[int, Option(help="The most sentences.")] = 3,
    block_trigrams: Annotated[bool, Option(help="Skip a sentence that repeats three words of a better one.")] = True,
    as_json: options.AsJson = False,
    encoding: options.Encoding = None,
    checkpoint: models.Checkpoint = None,
    *,
    setup: options.Setup,
) -> None:
    """Print the key sentences of one document, in their order."""
    check_count("sentences", sentences)
    document = one_document.read_document(file, text, title, encoding)
    summarizer = models.load_summarizer(setup, checkpoint)
    found = summarizer.summarize(document.text, title, sentences=sentences, block_trigrams=block_trigrams)
    if as_json:
        print(json.dumps([sentence.to_dict() for sentence in found], ensure_ascii=False))
    elif found:
        # One a line, and with no control character that a terminal would obey.
        print(*(" ".join(clean(sentence.text).text.split()) for sentence in found), sep="\n")
    else:
        print("No sentences were found.", file=sys.stderr)
