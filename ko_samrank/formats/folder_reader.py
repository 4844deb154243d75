"""Text, Markdown and HTML files: one document each."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from ko_samrank.errors import KoSamrankError
from ko_samrank.formats.decoding import plain_suffix, read_text
from ko_samrank.formats.markup import html_text, markdown_text
from ko_samrank.formats.records import Record, Table

PAGE_READERS: dict[str, Callable[[str], tuple[str, str]]] = {
    ".txt": lambda text: ("", text),
    ".md": markdown_text,
    ".markdown": markdown_text,
    ".html": html_text,
    ".htm": html_text,
}
_COLUMNS = ["path", "title", "text"]
# Markup can be many times the size of its text.
_LARGEST_FILE = 50_000_000


def read_page(path: Path, encoding: str | None) -> Table:
    return Table(str(path), _COLUMNS, lambda: iter([_record(path, path.name, encoding)]))


def read_folder(folder: Path, encoding: str | None) -> Table:
    """Pages in the order of their paths, with subfolders, and without hidden files."""
    pages = others = 0
    for path in _files(folder):
        pages += plain_suffix(path) in PAGE_READERS
        others += plain_suffix(path) not in PAGE_READERS
    if not pages:
        raise KoSamrankError(f"The folder {folder} has no .txt, .md or .html file: name other files one by one.")

    def records() -> Iterator[Record]:
        for path in _files(folder):
            if plain_suffix(path) in PAGE_READERS:
                yield _record(path, path.relative_to(folder).as_posix(), encoding)

    note = f"{folder}: {others} files that are not .txt, .md or .html were not read." if others else ""
    return Table(str(folder), _COLUMNS, records, note=note)


def _files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise KoSamrankError(f"The folder {error.filename} cannot be read ({error.strerror}): check its permissions.")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith("."))


def _record(path: Path, shown: str, encoding: str | None) -> Record:
    try:
        title, text = PAGE_READERS[plain_suffix(path)](read_text(path, encoding, most_characters=_LARGEST_FILE))
    except KoSamrankError as error:
        fault = str(error).removeprefix(str(path)).lstrip(": ").rstrip(".")
        return Record({"path": shown, "title": "", "text": ""}, str(path), fault)
    return Record({"path": shown, "title": title, "text": text}, str(path))
