"""Writing a file so that it appears whole or not at all."""

import os
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ko_samrank.errors import KoSamrankError, first_line


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or first_line(error)
        raise KoSamrankError(f"{path} cannot be written ({cause}): check the folder and its free space.") from error


@contextmanager
def replacing(path: Path, *, scratch: Path | None = None) -> Iterator[Path]:
    """Give a path to write to; it takes the place of `path` once the block has ended and the data is on disk."""
    scratch = scratch or path.with_name(f".{uuid.uuid4().hex}.tmp")
    with writing(path):
        try:
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        # Half of a surrogate pair becomes its escape, which in JSON reads back as itself.
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace")


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Fail before the work that would fill the files, not after it."""
    for index, path in enumerate(outputs):
        if path.is_dir():
            raise KoSamrankError(f"{path} is a folder: give the name of a file.")
        if not path.parent.is_dir():
            raise KoSamrankError(f"{path} cannot be written: the folder {path.parent} does not exist.")
        if not os.access(path.parent, os.W_OK):
            raise KoSamrankError(f"{path} cannot be written: no permission to write in {path.parent}.")
        if any(_is_same_file(path, source) for source in inputs):
            raise KoSamrankError(f"{path} is also an input: give the output another name.")
        if any(_is_same_file(path, other) for other in outputs[:index]):
            raise KoSamrankError(f"{path} is named for two outputs: give each its own name.")


def _is_same_file(a: Path, b: Path) -> bool:
    return a.samefile(b) if a.exists() and b.exists() else a.resolve() == b.resolve()
