"""The candidates of the SAMRank paper, which differ from the product's."""

import re

import numpy as np
import spacy
from spacy.lang.en.stop_words import STOP_WORDS

from ko_samrank.candidates.finder import Candidates
from ko_samrank.text.page import Page

BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_MOST_WORDS = 5
_SHORTEST_WORD = 3
_NOUN_PHRASE = re.compile("[NJ]*N")


class PaperFinder:
    """spaCy's tagger stands in for the paper's CoreNLP."""

    def __init__(self, subword_tokenizer):
        self._subwords = subword_tokenizer
        self._nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner", "lemmatizer"])
        # Hyphenated words stay whole.
        infixes = [pattern for pattern in self._nlp.Defaults.infixes if "-|–|—" not in pattern]
        self._nlp.tokenizer.infix_finditer = spacy.util.compile_infix_regex(infixes).finditer

    def find(self, document):
        page = Page.of(document)
        texts = self._phrases(page.text)
        rows = sorted((*span, owner) for owner, spans in enumerate(self._places(page.text, texts)) for span in spans)
        starts, ends, owners = np.array(rows, dtype=np.int64).reshape(-1, 3).T
        found, owners = np.unique(owners, return_inverse=True)
        texts = [texts[owner] for owner in found]
        no_parts = np.zeros_like(owners)
        return Candidates(page, texts, texts, [], owners, no_parts, no_parts, starts, ends)

    def _phrases(self, text):
        """Maximal matches of (NN.*|JJ)* NN.*, lower-cased."""
        tokens = self._nlp(text)
        tags = "".join(map(_tag_letter, tokens))
        phrases = ([token.lower_ for token in tokens[slice(*match.span())]] for match in _NOUN_PHRASE.finditer(tags))
        kept = (" ".join(words) for words in phrases if len(words) <= _MOST_WORDS and words[0] not in STOP_WORDS)
        return list(dict.fromkeys(kept))

    def _places(self, text, phrases):
        """A phrase occurs wherever its letters follow one another from the start of a subword."""
        positions = [index for index, character in enumerate(text) if not character.isspace()]
        letters = "".join(text[index].lower()[0] for index in positions)
        subword_starts = set(np.searchsorted(positions, self._subwords.encode(text).starts).tolist())
        for phrase in phrases:
            matches = re.finditer(re.escape(phrase.replace(" ", "")), letters)
            yield [(positions[m.start()], positions[m.end() - 1] + 1) for m in matches if m.start() in subword_starts]


def _tag_letter(token):
    # SemEval2010 spells its brackets as -LRB- and the like. CoreNLP knows those; spaCy takes them for names.
    if len(token) < _SHORTEST_WORD or token.text in BRACKETS:
        return "-"
    return "N" if token.tag_.startswith("NN") else "J" if token.tag_ == "JJ" else "-"
