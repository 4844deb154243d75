"""Standard input as a file, because its encoding and its columns are found by reading it more than once."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ko_samrank.formats.atomic import writing

STANDARD_INPUT = "-"


def is_stream(name: str) -> bool:
    """Whether it can be read only once: -, or a pipe such as the shell's <(...)."""
    return name == STANDARD_INPUT or Path(name).is_fifo()


@contextmanager
def as_file(name: str) -> Iterator[tuple[Path, str]]:
    """A path to read, and what to call it in messages. A stream is copied to a temporary file."""
    if not is_stream(name):
        yield Path(name), name
        return
    with tempfile.TemporaryDirectory(prefix="ko-samrank-") as folder:
        path = Path(folder, "input")
        with writing(path), path.open("wb") as copy:
            if name == STANDARD_INPUT:
                shutil.copyfileobj(sys.stdin.buffer, copy)
            else:
                with Path(name).open("rb") as pipe:
                    shutil.copyfileobj(pipe, copy)
        yield path, "standard input" if name == STANDARD_INPUT else name
