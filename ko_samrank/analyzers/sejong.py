"""Roles for the Sejong tag set, which Kiwi, Mecab and Komoran share, and repairs of their common slips."""

import regex

from ko_samrank.analyzers.particles import particle_start
from ko_samrank.analyzers.protocol import Morpheme, Role

Tagged = tuple[int, int, str]

_ROLES = {
    "NNG": Role.NOUN,
    "SH": Role.NOUN,
    "NNP": Role.PROPER_NOUN,
    "SL": Role.FOREIGN,
    "SN": Role.NUMBER,
    "NR": Role.NUMBER,
    "NNB": Role.BOUND_NOUN,
    "NNBC": Role.BOUND_NOUN,
    "XPN": Role.PREFIX,
    "XSN": Role.SUFFIX,
    "XR": Role.MODIFIER,
    "XSV": Role.VERB_SUFFIX,
    "XSA": Role.VERB_SUFFIX,
    "XSM": Role.VERB_SUFFIX,
}
_UNKNOWN_TAGS = frozenset({"NA", "NF", "UN", "UNKNOWN"})
_NOUN_TAGS = frozenset({"NNG", "NNP"})
_CASE_PARTICLE_TAGS = frozenset({"JKS", "JKO", "JKG", "JKB"})
_STRAY_TAGS = frozenset({"IC", "MAG", "MM", "NNB", "NP", "NR", "XSN"})
_LOOSE_WORDS = frozenset("그각및등더또첫몇")
_SCRIPT_RUN = regex.compile(r"(?P<hangul>[가-힣]+)|(?P<latin>\p{Latin}+)|(?P<han>\p{Han}+)|(?P<digits>\d+)")
_SCRIPT_ROLES = {"latin": Role.FOREIGN, "han": Role.NOUN, "digits": Role.NUMBER}


def to_morphemes(text: str, tokens: list[Tagged]) -> list[Morpheme]:
    morphemes: list[Morpheme] = []
    edge = (-1, -1, "")
    for before, token, after in zip([edge, *tokens], tokens, [*tokens[1:], edge], strict=False):
        start, end, tag = token
        if tag in _UNKNOWN_TAGS:
            morphemes += _split_unknown(text, start, end)
        elif end > start:
            morphemes.append(Morpheme(start, end, _role(text, before, token, after)))
    return morphemes


def _role(text: str, before: Tagged, token: Tagged, after: Tagged) -> Role:
    start, end, tag = token
    touches_next = after[0] == end
    # One odd syllable at the head of a noun is part of it: 어|구, 일|석장려상.
    opens_word = end - start == 1 and not text[start - 1 : start].isalnum()
    if (
        tag in _STRAY_TAGS
        and opens_word
        and touches_next
        and after[2] in _NOUN_TAGS
        and text[start] not in _LOOSE_WORDS
    ):
        return Role.PREFIX
    known = _ROLES.get(tag.partition("+")[0])
    if known:
        return known
    if tag.startswith("J"):
        return Role.PARTICLE
    # A verb stem cannot stand without an ending, so this is a loanword: 퍼지, 맵.
    if tag in ("VV", "VA") and not after[2].startswith(("E", "V", "X")) and after[0] not in range(start, end):
        return Role.NOUN
    # An adverb takes no case particle, and does not follow 상대적: 깊이 and 높이 are nouns there.
    follows_modifier = before[2] == "XSN" and text[before[0] : before[1]] == "적"
    if tag == "MAG" and (follows_modifier or (touches_next and after[2] in _CASE_PARTICLE_TAGS)):
        return Role.NOUN
    # Komoran takes rare Hanja, and the G of 5G, for symbols.
    letters = _SCRIPT_RUN.fullmatch(text, start, end) if tag.startswith("S") else None
    return _SCRIPT_ROLES.get(str(letters.lastgroup), Role.OTHER) if letters else Role.OTHER


def _split_unknown(text: str, start: int, end: int) -> list[Morpheme]:
    """An unknown word is nearly always a new noun, given whole with its particle: 딥러닝을, 챗GPT와."""
    morphemes = []
    for run in _SCRIPT_RUN.finditer(text, start, end):
        if run.lastgroup != "hangul":
            morphemes.append(Morpheme(run.start(), run.end(), _SCRIPT_ROLES[str(run.lastgroup)]))
            continue
        is_inside_word = text[run.end() : run.end() + 1].isalnum()
        cut = run.end() if is_inside_word else run.start() + particle_start(run[0], bare=run.start() > start)
        if cut > run.start():
            is_predicate = regex.search("(?:[았었였했됐겠한된는이]다|니다|[어아에해세네]요)$", text[run.start() : cut])
            morphemes.append(Morpheme(run.start(), cut, Role.OTHER if is_predicate else Role.NOUN))
        if cut < run.end():
            morphemes.append(Morpheme(cut, run.end(), Role.PARTICLE))
    return morphemes
