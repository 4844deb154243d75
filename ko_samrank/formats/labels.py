"""Keyphrase labels as companies keep them."""

import ast
import re
from contextlib import suppress
from typing import Any

from ko_samrank.errors import DocumentError

_STRONG_SEPARATOR = re.compile(r"[;；|\r\n]")
# Not the comma of 1,000.
_COMMA = re.compile(r"[，、]|,(?!\d{3}(?!\d))|(?<!\d),")
# Not the # of C#.
_HASH = re.compile(r"(?:^|[\s,;|]+)#|#(?=[^\s,;|#])")


def split_labels(value: Any) -> tuple[str, ...]:
    """A list, or one string split by semicolons, bars, #hashtags or, when it has none of those, commas."""
    if value is None or value != value:
        return ()
    if isinstance(value, str):
        value = _split(value.strip())
    elif isinstance(value, int | float):
        value = [value]
    if not isinstance(value, list | tuple) or not all(isinstance(item, str | int | float | None) for item in value):
        raise DocumentError("the labels are neither a list of strings nor one string.")
    labels = (str(item).strip().removeprefix("#").strip() for item in value if item is not None)
    return tuple(dict.fromkeys(label for label in labels if label))


def _split(text: str) -> Any:
    if text.startswith("[") and text.endswith("]"):  # a list that pandas or a database wrote into one cell
        with suppress(SyntaxError, ValueError):
            return ast.literal_eval(text)
        if not re.search(r"[\[\]]", text[1:-1]):
            text = text[1:-1]
    if re.search(r"(?:^|\s)#", text):
        return [label.strip(",;| ") for label in _HASH.split(text)]
    return (_STRONG_SEPARATOR if _STRONG_SEPARATOR.search(text.rstrip(";")) else _COMMA).split(text.rstrip(";"))
