"""Word lists, and finding their entries in a text whatever the spacing or case."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import resources

from ko_samrank.text.cleaning import clean


def parse_word_list(content: str, *, also_commas: bool = False) -> list[str]:
    """One entry a line; a line that starts with '# ' is a comment."""
    lines = [line for line in content.splitlines() if not f"{line.strip()} ".startswith("# ")]
    entries = (entry.strip() for line in lines for entry in (line.split(",") if also_commas else [line]))
    return [entry for entry in entries if entry]


@cache
def built_in_words(name: str) -> frozenset[str]:
    """A list shipped in the package. Its lines hold several entries, split by commas."""
    content = resources.files("ko_samrank").joinpath("data", "words", f"{name}.txt").read_text(encoding="utf-8")
    return frozenset(parse_word_list(content, also_commas=True))


class Lexicon:
    def __init__(self, entries: Iterable[str]) -> None:
        self._entries = {"".join(clean(entry).text.lower().split()) for entry in entries} - {""}
        self._prefixes = {entry[:end] for entry in self._entries for end in range(1, len(entry) + 1)}

    def __bool__(self) -> bool:
        return bool(self._entries)

    def ends(self, text: str, start: int) -> Iterator[int]:
        """The end of each entry that begins at `start`, shortest first."""
        seen = ""
        for position in range(start, len(text)):
            if text[position] == " " and seen:
                continue
            seen += text[position].lower()
            if seen not in self._prefixes:
                return
            if seen in self._entries:
                yield position + 1
