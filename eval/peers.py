"""Other keyphrase packages, set up as their docs advise, behind our `extract_many`."""

import re
from functools import cache

from common import MINILM

from ko_samrank import Keyphrase

_NOUN_TAGS = ("NNG", "NNP", "SL", "SH")


def _whole_text(document):
    return f"{document.title}\n{document.text}".strip()


class KeyBert:
    """All documents go in one call, so that a candidate which several of them share is embedded once."""

    def __init__(self, *, with_kiwi):
        from keybert import KeyBERT
        from kiwipiepy import Kiwi
        from sentence_transformers import SentenceTransformer

        self._model = KeyBERT(SentenceTransformer(MINILM, device="cpu"))
        self._kiwi = Kiwi() if with_kiwi else None

    def extract_many(self, documents, *, top_k=10):
        from sklearn.feature_extraction.text import CountVectorizer

        texts = list(map(_whole_text, documents))
        if self._kiwi:
            # KeyBERT asks for each text's candidates twice; it should not be charged for two analyses.
            options = {"vectorizer": CountVectorizer(analyzer=cache(self._noun_runs))}
        else:
            options = {"keyphrase_ngram_range": (1, 2), "stop_words": None}
        lists = self._model.extract_keywords(texts, top_n=top_k, **options)
        return [[Keyphrase(*pair) for pair in pairs] for pairs in (lists if len(texts) > 1 else [lists])]

    def _noun_runs(self, text):
        spans = []
        for token in self._kiwi.tokenize(text):
            if token.tag not in _NOUN_TAGS:
                continue
            if spans and text[spans[-1][1] : token.start] in ("", " "):
                spans[-1][1] = token.end
            else:
                spans.append([token.start, token.end])
        return [text[start:end] for start, end in spans if end - start > 1]


class Yake:
    """Its defaults, up to three words. It has no Korean stop words, and takes a general list."""

    def extract_many(self, documents, *, top_k=10):
        from yake import KeywordExtractor

        extractor = KeywordExtractor(lan="ko", n=3, top=top_k)
        return [[Keyphrase(*pair) for pair in extractor.extract_keywords(_whole_text(each))] for each in documents]


class KrWordRank:
    """One document at a time. Its usual least count, 5, is for a corpus; 2 is for a text this short."""

    def extract_many(self, documents, *, top_k=10):
        return [self._extract(_whole_text(document), top_k) for document in documents]

    def _extract(self, text, top_k):
        from krwordrank.hangle import normalize
        from krwordrank.word import KRWordRank

        sentences = [normalize(line, english=True, number=True) for line in re.split(r"(?<=[.?!])\s|\n", text)]
        try:
            scores, _, _ = KRWordRank(min_count=2, max_length=10).extract(sentences, beta=0.85, max_iter=10)
        except ValueError:  # no word repeats
            return []
        return [Keyphrase(word, scores[word]) for word in sorted(scores, key=scores.get, reverse=True)[:top_k]]
