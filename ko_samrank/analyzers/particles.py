"""Finding the particle at the end of a word that the analyzer did not know."""

import regex

_AFTER_CONSONANT = "은|을|과|이|으로(?:서|써|부터)?|이라(?:는|고|며)?|이란|이나|이며|이고|이었(?:다|고|으며)"
_AFTER_VOWEL = "는|를|와|가|라(?:는|고|며)|였(?:다|고|으며)"
_AFTER_ANY = "의|에(?:서|게|게서)?|로(?:서|써|부터)?|도|만|부터|까지|보다|처럼|마다|조차|이다|입니다"
_VERB_FORMS = "(?:하|되)(?:다|는|고|여|며|면|기|지|어)|(?:했|됐|하였|되었)(?:다|고|으며)|[한된]다|[합됩]니다"
_SECOND = "(?:는|은|도|의|만)?"

_TAIL_AFTER_CONSONANT = regex.compile(f"(?:들(?=.))?(?:{_AFTER_CONSONANT}|{_AFTER_ANY}|{_VERB_FORMS}){_SECOND}")
_TAIL_AFTER_VOWEL = regex.compile(
    f"(?:{_AFTER_VOWEL}|{_AFTER_ANY}|{_VERB_FORMS}|들(?:{_AFTER_CONSONANT}|{_AFTER_ANY})){_SECOND}"
)


def is_particle(tail: str) -> bool:
    return bool(_TAIL_AFTER_CONSONANT.fullmatch(tail) or _TAIL_AFTER_VOWEL.fullmatch(tail))


def particle_start(word: str, *, bare: bool) -> int:
    """Where a Hangul word's particle begins, or its length. With `bare`, the word may be all particle (GPT|와)."""
    if bare and is_particle(word):
        return 0
    for cut in range(max(1, len(word) - 7), len(word)):
        ends_in_consonant = (ord(word[cut - 1]) - ord("가")) % 28 != 0
        tail = _TAIL_AFTER_CONSONANT if ends_in_consonant else _TAIL_AFTER_VOWEL
        if tail.fullmatch(word, cut):
            return cut
    return len(word)
