"""From tags and a written target to keyphrases."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

import regex

from ko_samrank.analyzers.protocol import Analyzer, Role
from ko_samrank.arrays import Floats
from ko_samrank.attention.tokenizer import Tokens
from ko_samrank.candidates.lexicon import Lexicon
from ko_samrank.candidates.segmentation import find_units
from ko_samrank.candidates.units import NOUN_PARTS
from ko_samrank.documents import Document, Keyphrase, Span
from ko_samrank.supervised.encoder import Encoder
from ko_samrank.supervised.unikeyphrase.decoding import Written
from ko_samrank.supervised.unikeyphrase.inputs import Tag
from ko_samrank.text.cleaning import clean
from ko_samrank.text.keys import phrase_key
from ko_samrank.text.page import Page
from ko_samrank.tuning.presence import present_labels

_CAN_START = NOUN_PARTS - {Role.SUFFIX}
_CAN_END = (NOUN_PARTS - {Role.PREFIX}) | {Role.BOUND_NOUN}
# WordPiece puts these spaces in when it decodes.
_FALSE_SPACE = regex.compile(r" ?([-/·&.'’]) ?|(?<=\p{Han}) (?=\p{Han})")


def tagged_spans(text: str, tokens: Tokens, chances: Floats) -> Iterator[tuple[Span, float]]:
    """Each tagged stretch, with the mean chance that its tokens lie in a keyphrase."""
    tags, starts, ends = chances.argmax(axis=1).tolist(), tokens.starts.tolist(), tokens.ends.tolist()
    first = None
    for index, tag in enumerate([*tags, Tag.OUTSIDE]):
        if first is not None and (tag != Tag.INSIDE or "\n" in text[ends[index - 1] : ends[index]]):
            yield (starts[first], ends[index - 1]), float(1 - chances[first:index, Tag.OUTSIDE].mean())
            first = None
        if first is None and tag != Tag.OUTSIDE:
            first = index


def present_phrases(
    page: Page, tagged: Iterable[tuple[Span, float]], analyzer: Analyzer, user_words: Lexicon
) -> list[Keyphrase]:
    """A subword often holds the end of a noun and its particle, so each span is snapped to whole morphemes."""
    units = find_units(page.text, analyzer, user_words)
    starts, ends = [unit.start for unit in units], [unit.end for unit in units]
    # 정규직 is not what 비정규직 is about.
    prefix_starts = {unit.end: unit.start for unit in units if unit.role is Role.PREFIX}
    places: dict[str, dict[Span, float]] = defaultdict(dict)
    for (start, end), score in tagged:
        held = units[bisect_right(ends, start) : bisect_left(starts, end)]
        start = min((unit.start for unit in held if unit.role in _CAN_START), default=end)
        start = prefix_starts.get(start, start)
        end = max((unit.end for unit in held if unit.role in _CAN_END), default=0)
        if key := phrase_key(page.text[start:end]):
            places[key][start, end] = max(score, places[key].get((start, end), 0))
    phrases = []
    for scores in places.values():
        [(text, _)] = Counter(page.text[start:end] for start, end in scores).most_common(1)
        phrases.append(Keyphrase(text, round(max(scores.values()), 6), *page.original_spans(scores)))
    return phrases


def absent_phrases(document: Document, written: Written, encoder: Encoder) -> list[Keyphrase]:
    """A score is the chance of writing the whole phrase. One that the text holds is the tagger's to find."""
    phrases: dict[str, Keyphrase] = {}
    tokens = zip(written.ids, written.log_chances, strict=False)
    for is_separator, group in groupby(tokens, lambda token: token[0] == encoder.opening_id):
        ids, log_chances = zip(*group, strict=True)
        text = _FALSE_SPACE.sub(r"\1", clean(encoder.tokenizer.decode(ids)).text.removeprefix("##"))
        if not is_separator and phrase_key(text):
            phrases.setdefault(phrase_key(text), Keyphrase(text, round(math.exp(sum(log_chances)), 6), absent=True))
    held = present_labels(Document(document.text, document.title, keyphrases=[each.text for each in phrases.values()]))
    return [phrase for phrase in phrases.values() if phrase.text not in held]
