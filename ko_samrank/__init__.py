"""Keyphrases of Korean and multilingual documents, from a pretrained model's self-attention."""

from ko_samrank.analyzers.kiwi import KiwiAnalyzer
from ko_samrank.analyzers.komoran import KomoranAnalyzer
from ko_samrank.analyzers.mecab import MecabAnalyzer
from ko_samrank.analyzers.protocol import Analyzer, Morpheme, Role
from ko_samrank.documents import Document, Keyphrase, Sentence
from ko_samrank.errors import KoSamrankError
from ko_samrank.extractor import Extractor
from ko_samrank.formats.reading import read_documents
from ko_samrank.profile import Profile
from ko_samrank.tuning.evaluation import evaluate
from ko_samrank.tuning.search import search_heads

__all__ = [
    "Analyzer",
    "Document",
    "Extractor",
    "Keyphrase",
    "KiwiAnalyzer",
    "KoSamrankError",
    "KomoranAnalyzer",
    "MecabAnalyzer",
    "Morpheme",
    "Profile",
    "Role",
    "Sentence",
    "evaluate",
    "read_documents",
    "search_heads",
]
