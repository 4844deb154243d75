"""Tiny real models with random weights, and small shared tools."""

from pathlib import Path

import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import AutoConfig, AutoModel

from ko_samrank import Document
from ko_samrank.candidates.finder import CandidateFinder
from ko_samrank.text.page import Page

ROOT = Path(__file__).parents[1]
RESOURCES = ROOT / "resources"
LABELLED = RESOURCES / "labelled.csv"
ARTICLE = (RESOURCES / "article.txt").read_text(encoding="utf-8")

SIZES = {"num_hidden_layers": 4, "num_attention_heads": 4, "hidden_size": 32, "max_position_embeddings": 130}
FEED_FORWARD = {"intermediate_size": 64}
FAMILIES = {
    "bert": FEED_FORWARD,
    "roberta": FEED_FORWARD,
    "xlm-roberta": FEED_FORWARD,
    "electra": FEED_FORWARD | {"embedding_size": 16},
    "distilbert": {"hidden_dim": 64},
    "deberta-v2": FEED_FORWARD | {"relative_attention": True, "pos_att_type": ["p2c", "c2p"]},
    "mpnet": FEED_FORWARD,
    "gpt2": {"scale_attn_by_inverse_layer_idx": True},
    "gpt_neox": FEED_FORWARD,
    "llama": FEED_FORWARD | {"num_key_value_heads": 2},
    "qwen2": FEED_FORWARD | {"num_key_value_heads": 2},
    "qwen3": FEED_FORWARD | {"num_key_value_heads": 1, "head_dim": 8},
    "mistral": FEED_FORWARD | {"num_key_value_heads": 2, "sliding_window": 6},
}
DECODERS = {"gpt2", "gpt_neox", "llama", "qwen2", "qwen3", "mistral"}


def letter_tokenizer(*, wraps):
    """One token a letter."""
    letters = [*map(chr, range(33, 127)), *(c for c in map(chr, range(0xAC00, 0xD7A4)) if len(c.encode("euc-kr")) == 2)]
    specials = ["[CLS]", "[PAD]", "[SEP]", "[UNK]"]
    vocabulary = [*specials, *letters, *(f"##{letter}" for letter in letters)]
    tokenizer = Tokenizer(models.WordPiece({token: index for index, token in enumerate(vocabulary)}, unk_token="[UNK]"))
    tokenizer.add_special_tokens(specials)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.decoder = decoders.WordPiece()
    if wraps:
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    return tokenizer


def save_tiny_model(folder, family, *, seed=0, **overrides):
    tokenizer = letter_tokenizer(wraps=family not in DECODERS)
    ids = {"vocab_size": tokenizer.get_vocab_size(), "pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2}
    # Weights this large give uneven attention, so that a wrong map cannot pass for the right one.
    config = AutoConfig.for_model(family, **SIZES | FAMILIES[family] | ids | {"initializer_range": 0.3} | overrides)
    torch.manual_seed(seed)
    AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def find(analyzer, text, **words):
    return CandidateFinder(analyzer, **words).find(Page.of(Document(text)))


def phrases(analyzer, text, **words):
    """Each candidate's spans in the original text."""
    found = find(analyzer, text, **words)
    spans = {phrase: [] for phrase in found.texts}
    for owner, start, end in zip(found.owners, found.starts, found.ends, strict=True):
        spans[found.texts[owner]].append(found.page.body.original_span(start, end))
    return spans


def assert_same_phrases(got, expected):
    assert [(p.text, p.spans, p.title_spans) for p in got] == [(p.text, p.spans, p.title_spans) for p in expected]
    assert [p.score for p in got] == pytest.approx([p.score for p in expected], abs=1e-4)
