"""Fine-tuned models, which `ko-samrank train` makes. Nothing that extracts with a profile imports them."""

from ko_samrank.supervised.bertsum.summarizer import BertSum

__all__ = ["BertSum"]
