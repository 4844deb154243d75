"""The input of the commands that take one document."""

import sys
from typing import Annotated

from typer import Argument, Option

from ko_samrank.documents import MAX_CHARACTERS, Document, check_size
from ko_samrank.errors import DocumentError, OptionError
from ko_samrank.formats.decoding import GARBLED, is_garbled, read_text
from ko_samrank.formats.standard_input import as_file

File = Annotated[str | None, Argument(help="A text file, or - for standard input.")]
Text = Annotated[str | None, Option(help="The text itself, instead of a file.")]
Title = Annotated[str, Option(help="The document's title.")]


def read_document(file: str | None, text: str | None, title: str, encoding: str | None) -> Document:
    if text is not None and file is not None:
        raise OptionError("Give a file or --text, not both.")
    return check_size(Document(_text_of(file, encoding) if text is None else text, title))


def _text_of(file: str | None, encoding: str | None) -> str:
    if file is None and sys.stdin.isatty():
        raise OptionError("There is no text: give a file, --text, or - to read standard input.")
    with as_file(file or "-") as (path, name):
        text = read_text(path, encoding, name=name, most_characters=MAX_CHARACTERS)
    if is_garbled(text):
        raise DocumentError(f"{name}: {GARBLED}.")
    return text
