"""A document as BERTSUM reads it: each sentence between [CLS] and [SEP], in windows that open with the title."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ko_samrank.arrays import Floats
from ko_samrank.documents import Span
from ko_samrank.supervised.bertsum.cues import sentence_cues
from ko_samrank.supervised.encoder import Encoder
from ko_samrank.text.page import Page

# What the head sees at once, and so what one training example can cost in memory.
_WINDOWS_PER_PASSAGE = 8


@dataclass
class Window:
    ids: list[int]
    segments: list[int]
    sentence_starts: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Passage:
    """Usually a whole document. `sentences` says which of the document's it holds."""

    windows: list[Window]
    sentences: range
    cues: Floats


def passages_of(page: Page, spans: Sequence[Span], encoder: Encoder, window: int) -> list[Passage]:
    """Every sentence is read; one that is longer than a window loses its end."""

    def wrapped(text: str, room: int) -> list[int]:
        return [encoder.opening_id, *encoder.tokenizer.encode(text).ids[: room - 2].tolist(), encoder.closing_id]

    sentences = [page.body.text[start:end] for start, end in spans]
    title = wrapped(page.title.text, window // 4) if page.title.text else []
    windows: list[Window] = []
    for index, sentence in enumerate(sentences):
        ids = wrapped(sentence, window - len(title))
        if not windows or len(windows[-1].ids) + len(ids) > window:
            windows.append(Window(list(title), [1] * len(title)))
        windows[-1].sentence_starts.append(len(windows[-1].ids))
        windows[-1].ids += ids
        windows[-1].segments += [index % 2] * len(ids)

    cues = sentence_cues(page.title.text, sentences)
    passages: list[Passage] = []
    for first in range(0, len(windows), _WINDOWS_PER_PASSAGE):
        held = windows[first : first + _WINDOWS_PER_PASSAGE]
        start = passages[-1].sentences.stop if passages else 0
        end = start + sum(len(each.sentence_starts) for each in held)
        passages.append(Passage(held, range(start, end), cues[start:end]))
    return passages
