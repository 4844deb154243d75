"""The readable text of an HTML or Markdown page."""

import re
from html.parser import HTMLParser

_HIDDEN = frozenset({"script", "style", "template", "noscript", "svg", "nav", "iframe", "select"})
_INLINE = frozenset(
    "a abbr b bdi bdo cite code data del dfn em font i ins kbd mark q s samp small span strike strong sub sup time u var wbr".split()  # noqa: E501, SIM905
)
_FRONT_MATTER = re.compile(r"\A---[ \t]*\r?\n(?=\w+:)(.*?)\r?\n---[ \t]*(?:\r?\n|\Z)", re.DOTALL)
_FRONT_TITLE = re.compile(r"^title:[ \t]*[\"']?(.*?)[\"']?\s*$", re.MULTILINE)


def html_text(page: str, hidden: frozenset[str] = _HIDDEN) -> tuple[str, str]:
    """The title and the text. Each block is a line, so that no phrase runs from one into the next."""
    parser = _TextParser(hidden)
    parser.feed(page)
    parser.close()
    if unclosed := {tag for tag in hidden if parser.open[tag]}:  # it would hide all the rest
        return html_text(page, hidden - unclosed)
    lines = (" ".join(line.split()) for line in "".join(parser.text).split("\n"))
    return " ".join("".join(parser.title).split()), "\n".join(filter(None, lines))


def markdown_text(page: str) -> tuple[str, str]:
    from markdown_it import MarkdownIt

    front = _FRONT_MATTER.match(page)
    title = front and _FRONT_TITLE.search(front[1])
    html = (
        MarkdownIt("commonmark", {"breaks": True})
        .enable(["table", "strikethrough"])
        .render(page[front.end() :] if front else page)
    )
    # CommonMark does not close emphasis between a bracket and a particle: **인공지능(AI)**은.
    return title[1] if title else "", re.sub(r"\*\*(\S[^*\n]*)\*\*", r"\1", html_text(html)[1])


class _TextParser(HTMLParser):
    def __init__(self, hidden: frozenset[str]) -> None:
        super().__init__()
        self.title: list[str] = []
        self.text: list[str] = []
        self._hidden = hidden
        self.open = dict.fromkeys([*hidden, "title", "pre"], 0)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._cross(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._cross(tag, -1)

    def handle_data(self, data: str) -> None:
        if any(self.open[tag] for tag in self._hidden):
            return
        (self.title if self.open["title"] else self.text).append(data if self.open["pre"] else data.replace("\n", " "))

    def _cross(self, tag: str, step: int) -> None:
        if tag in self.open:
            self.open[tag] = max(0, self.open[tag] + step)
        if tag not in _INLINE:
            self.text.append("\n")
