"""Fine-tuned models, which `ko-samrank train` makes. Nothing that extracts with a profile imports them."""

from ko_samrank.supervised.bertsum.summarizer import BertSum
from ko_samrank.supervised.unikeyphrase.extractor import UniKeyphrase

__all__ = ["BertSum", "UniKeyphrase"]
