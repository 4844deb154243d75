"""What the text alone says about each candidate.

Profiles store weights under these names, so a feature's meaning never changes: add a new name instead.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from ko_samrank.analyzers.protocol import Role
from ko_samrank.arrays import Floats, Ints
from ko_samrank.candidates.finder import Candidates
from ko_samrank.candidates.lexicon import built_in_words
from ko_samrank.candidates.runs import Joint, Part
from ko_samrank.documents import Document
from ko_samrank.text.keys import phrase_key
from ko_samrank.text.page import Page

Values = NDArray[Any]
Columns = dict[str, Values]

_FOLLOWERS = {
    "before_topic": r"[은는](?![가-힣])",
    "before_subject": r"[이가](?![가-힣])",
    "before_object": r"[을를](?![가-힣])",
    "before_genitive": r"의(?![가-힣])",
    "before_adverbial": r"(?:에|으?로)",
    "before_list": r"(?:[,·]|[와과] | 및 | 등)",
    "before_bracket": r"['’\"”]? ?\(",
}
_FOLLOWER = regex.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _FOLLOWERS.items()))
_OPENING_QUOTES, _CLOSING_QUOTES = frozenset("'\"‘“「『<〈《"), frozenset("'\"’”」』>〉》")
_SENTENCE_END = regex.compile(r"[.!?](?<!\d\.)\s|\n")
_LATIN = regex.compile(r"\p{Latin}")
_STUDY_WORDING = regex.compile(r"본 ?(?:논문|연구|고)|제안[하한된]|실험|(?:분석|검증|확인|제시)하였")
_REPORT_WORDING = regex.compile(r"(?:밝혔|[했됐졌났왔렸]|예정이|계획이)다")
# A smaller column is a more strongly penalised one.
_STYLE_SCALE = 0.55


def surface_features(found: Candidates) -> Floats:
    """[candidate, feature], in the order of `surface_names()`."""
    return np.stack(list(_columns(found).values()), axis=1, dtype=np.float32)


@cache
def surface_names() -> tuple[str, ...]:
    return tuple(_columns(_one_word()))


def surface_groups() -> list[str]:
    """What each of `surface_names()` is about."""
    group_of = {name: group for group, columns in _grouped_columns(_one_word()).items() for name in columns}
    return [group_of[name.removesuffix("*academic")] for name in surface_names()]


def _one_word() -> Candidates:
    zero = np.zeros(1, dtype=np.int64)
    part = Part(0, 1, Role.NOUN, Joint.START, is_user_word=False)
    return Candidates(Page.of(Document("말")), ["말"], ["말"], [part], zero, zero, zero, zero, zero + 1)


def _grouped_columns(found: Candidates) -> dict[str, Columns]:
    view = _View(found)
    return {
        "frequency": _frequency(view),
        "position": _position(view),
        "shape": _shape(view),
        "stands alone": _nesting(view),
        "its words": _parts(view),
        "words around": _context(view),
    }


def _columns(found: Candidates) -> Columns:
    plain = {name: column for columns in _grouped_columns(found).values() for name, column in columns.items()}
    # Papers are tagged with long terms and news with names, so each feature may weigh differently by style.
    style = _STYLE_SCALE * _academic_style(found.page.text)
    return plain | {f"{name}*academic": style * (column - column.mean()) for name, column in plain.items()}


def _academic_style(text: str) -> float:
    """From -1 for a text that reports events to 1 for one that presents a study."""
    studies, reports = len(_STUDY_WORDING.findall(text)), len(_REPORT_WORDING.findall(text))
    return (studies - reports) / (studies + reports + 1)


class _View:
    """Per-occurrence and per-part arrays, and ways to gather them by candidate."""

    def __init__(self, found: Candidates) -> None:
        self.found = found
        self.counts = found.counts
        self.first = np.unique(found.owners, return_index=True)[1]
        self.in_title = found.starts < found.page.body_start
        self.words = [found.page.text[part.start : part.end].lower() for part in found.parts]
        joints = np.array([*(part.joint for part in found.parts), Joint.START])
        self.joint_before, self.joint_after = joints[found.first_parts], joints[found.last_parts + 1]
        self.sizes = found.last_parts - found.first_parts + 1
        self.joints = joints[:-1]

    def total(self, values: Values) -> Values:
        return np.bincount(self.found.owners, weights=values, minlength=len(self.found))

    def share(self, values: Values) -> Floats:
        shares: Floats = self.total(values) / self.counts
        return shares

    def largest(self, values: Values) -> Floats:
        result = np.full(len(self.found), -np.inf)
        np.maximum.at(result, self.found.owners, values)
        return result

    def over_parts(self, values: Iterable[float]) -> Floats:
        """The mean of a per-part value over each occurrence's parts."""
        running = np.concatenate([[0], np.cumsum(np.fromiter(values, dtype=np.float64))])
        means: Floats = (running[self.found.last_parts + 1] - running[self.found.first_parts]) / self.sizes
        return means


def _frequency(view: _View) -> Columns:
    log_counts = np.log(view.counts)
    return {
        "log_count": log_counts,
        "occurs_once": view.counts == 1,
        "count_share_of_top": view.counts / view.counts.max(),
        "log_candidates": np.full(len(view.counts), np.log(np.clip(len(view.counts), 10, 1000) / 100)),
    }


def _position(view: _View) -> Columns:
    found = view.found
    page = found.page
    first, last = found.starts[view.first], view.largest(found.starts)
    body_length = max(len(page.body.text), 1)
    in_body = np.minimum(-view.largest(np.where(view.in_title, -np.inf, page.body_start - found.starts)), body_length)
    sentence_ends = [match.end() for match in _SENTENCE_END.finditer(page.body.text)]
    in_title = view.total(view.in_title) > 0
    return {
        "first_position": first / len(page.text),
        "log_first_position": np.log1p(first / 20),
        "first_position_in_text": in_body / body_length,
        "in_first_sentence": in_body < (sentence_ends[0] if sentence_ends else body_length),
        "spread": (last - first) / len(page.text),
        "in_title": in_title,
        "only_in_title": view.share(view.in_title) == 1,
        "opens_document": first == found.starts[0],
    }


def _shape(view: _View) -> Columns:
    found = view.found
    letters = np.array([len(key) for key in found.keys])
    latin = np.array([len(_LATIN.findall(key)) for key in found.keys])
    # A Hangul syllable says about as much as two and a half Latin letters.
    length = letters - 0.6 * latin
    words = np.array([text.count(" ") + 1 for text in found.texts])
    sizes = view.share(view.sizes)
    roles = [part.role for part in found.parts]

    def has_role(role: Role, at: Ints) -> Floats:
        return view.share(np.array([each is role for each in roles])[at])

    def has_joint(joint: Joint) -> Floats:
        running = np.cumsum(view.joints == joint)
        return view.share(running[found.last_parts] > running[found.first_parts])

    return {
        "log_length": np.log(np.maximum(length, 1)),
        "one_letter": letters == 1,
        "two_letters": (letters == 2) & (latin == 0),
        "over_eight_letters": np.log(np.maximum(length / 8, 1)),
        "one_morpheme": sizes < 1.5,
        "log_morphemes": np.log(sizes),
        "two_words": words == 2,
        "three_words": words == 3,
        "four_or_more_words": words >= 4,
        "latin_share": latin / letters,
        "mixed_script": (latin > 0) & (latin < letters),
        "acronym": np.array([text.isascii() and text.isupper() for text in found.texts]),
        "starts_with_number": has_role(Role.NUMBER, found.first_parts),
        "has_number": view.share(view.over_parts(role is Role.NUMBER for role in roles) > 0),
        "ends_with_suffix": has_role(Role.SUFFIX, found.last_parts),
        "proper_noun": _proper_noun(view),
        "has_genitive": has_joint(Joint.GENITIVE),
        "has_mark": has_joint(Joint.MARK),
    }


def _proper_noun(view: _View) -> Floats:
    """The share of proper nouns, discounted when the analyzer calls many nouns proper, as Komoran does."""
    is_proper = [part.role is Role.PROPER_NOUN for part in view.found.parts]
    return view.share(view.over_parts(is_proper)) * min(1.0, 0.15 / max(float(np.mean(is_proper)), 0.01))


def _nesting(view: _View) -> Columns:
    """How free a phrase is of the longer phrases around it."""
    found = view.found
    opens = np.isin(view.joint_before, (Joint.START, Joint.GENITIVE, Joint.MARK))
    closes = np.isin(view.joint_after, (Joint.START, Joint.GENITIVE, Joint.MARK))
    left, right = (
        _commonest_neighbour(view, opens, found.first_parts - 1),
        _commonest_neighbour(view, closes, found.last_parts + 1),
    )
    whole = view.total(opens & closes)
    return {
        "begins_run": view.share(opens),
        "ends_run": view.share(closes),
        "ever_whole_run": whole > 0,
        "log_whole_runs": np.log1p(whole),
        "whole_run_in_title": view.total(opens & closes & view.in_title) > 0,
        "begins_inside_word": view.share(view.joint_before == Joint.TOUCH),
        "ends_inside_word": view.share(view.joint_after == Joint.TOUCH),
        "never_whole_words": view.total((view.joint_before != Joint.TOUCH) & (view.joint_after != Joint.TOUCH)) == 0,
        "bound_on_left": (left - 1).clip(0) / view.counts,
        "bound_on_right": (right - 1).clip(0) / view.counts,
        "log_free_count": np.log1p(view.counts - np.maximum(left, right)),
    }


def _commonest_neighbour(view: _View, has_none: Values, neighbours: Ints) -> Floats:
    """For each candidate, how often its commonest neighbour in the run stands on that side."""
    pairs = zip(view.found.owners[~has_none].tolist(), neighbours[~has_none].tolist(), strict=True)
    most = np.zeros(len(view.found))
    for (owner, _), count in Counter((owner, view.words[part]) for owner, part in pairs).items():
        most[owner] = max(most[owner], count)
    return most


def _parts(view: _View) -> Columns:
    """What the document says about the morphemes that a phrase is made of."""
    found = view.found
    word_counts = Counter(view.words)
    log_counts = np.log([word_counts[word] for word in view.words])
    title = phrase_key(found.page.title.text)
    verb_stems = {word for word, part in zip(view.words, found.parts, strict=True) if part.is_verb_stem}
    is_verbal = np.array([word in verb_stems for word in view.words])
    is_generic = np.array([word in built_in_words("korean_generic") for word in [*view.words, ""]])
    return {
        "log_part_count": view.share(view.over_parts(log_counts)),
        "log_first_part_count": view.share(log_counts[found.first_parts]),
        "log_last_part_count": view.share(log_counts[found.last_parts]),
        "parts_in_title": view.share(view.over_parts(word in title for word in view.words)),
        "used_as_verb": view.share(np.array([part.is_verb_stem for part in found.parts])[found.last_parts]),
        "last_part_is_verbal": view.share(is_verbal[found.last_parts]),
        "first_part_is_generic": view.share(is_generic[found.first_parts]),
        "last_part_is_generic": view.share(is_generic[found.last_parts]),
        "before_generic": view.share(is_generic[found.last_parts + 1] & (view.joint_after != Joint.START)),
    }


def _context(view: _View) -> Columns:
    found = view.found
    text = found.page.text
    spans = list(zip(found.starts.tolist(), found.ends.tolist(), strict=True))
    followers = np.array([match.lastgroup if (match := _FOLLOWER.match(text, end)) else "" for _, end in spans])
    around = [(text[start - 1 : start], text[end : end + 1]) for start, end in spans]
    quoted = np.array([before in _OPENING_QUOTES and after in _CLOSING_QUOTES for before, after in around])
    return {name: view.share(followers == name) for name in _FOLLOWERS} | {
        "quoted": view.total(quoted) > 0,
        "in_brackets": view.share(np.array([before == "(" or after == ")" for before, after in around])),
        "ever_before_bracket": view.total(followers == "before_bracket") > 0,
    }
