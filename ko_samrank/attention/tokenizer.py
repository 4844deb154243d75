"""A model's subword tokenizer, checked, with character offsets."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from ko_samrank.arrays import Ints
from ko_samrank.attention.files import load_pretrained, local_file
from ko_samrank.errors import KoSamrankError

_PROBE = "한국 사람 data"
_DEFUSE = str.maketrans("<>[]", "()()")


@dataclass(frozen=True)
class Tokens:
    ids: Ints
    starts: Ints
    ends: Ints


class SubwordTokenizer:
    """`prefix` and `suffix` are the ids of the special tokens that wrap a text."""

    def __init__(self, backend: Tokenizer) -> None:
        backend.no_truncation()
        backend.no_padding()
        self._backend = backend
        wrapped = backend.encode("a")
        inner = [index for index, sequence in enumerate(wrapped.sequence_ids) if sequence is not None] or [0]
        self.prefix: list[int] = wrapped.ids[: inner[0]]
        self.suffix: list[int] = wrapped.ids[inner[-1] + 1 :]
        self.size: int = backend.get_vocab_size()
        specials = {
            token.content: index for index, token in backend.get_added_tokens_decoder().items() if token.special
        }
        self.special_ids = frozenset(specials.values())
        self.mask_id: int | None = specials.get("[MASK]", specials.get("<mask>"))
        self._special = re.compile("|".join(map(re.escape, specials)) or "(?!)")
        backend.encode_special_tokens = True

    def encode(self, text: str) -> Tokens:
        # A SentencePiece vocabulary holds </s> as an ordinary piece too, so the flag above is not enough.
        text = self._special.sub(lambda match: match[0].translate(_DEFUSE), text)
        encoding = self._backend.encode(text, add_special_tokens=False)
        offsets = np.maximum.accumulate(np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2), axis=0)
        return Tokens(np.array(encoding.ids, dtype=np.int64), offsets[:, 0], offsets[:, 1])

    def decode(self, ids: Sequence[int]) -> str:
        return str(self._backend.decode(list(ids)))

    def check_fits(self, name: str, vocabulary: int) -> None:
        if self.size > vocabulary:
            raise KoSamrankError(
                f"The tokenizer of {name!r} has {self.size:,} tokens but the model has {vocabulary:,}: "
                "use the tokenizer that was saved with these weights."
            )

    def to_json(self) -> str:
        """The content of a tokenizer.json."""
        return str(self._backend.to_str())

    def vocabulary_sample(self) -> list[str]:
        return [self._backend.id_to_token(index) or "" for index in range(0, self.size, 37)]

    def keeps_text(self) -> bool:
        """Whether each word of a probe comes back as itself, or as an unknown token in a model without Korean."""
        for word in _PROBE.split():
            ids = self.encode(word).ids.tolist()
            decoded = unicodedata.normalize("NFKC", self._backend.decode(ids, skip_special_tokens=False))
            if "".join(decoded.split()).replace("##", "").lstrip("▁") != word and not self._special.search(decoded):
                return False
        return not self._special.search(self._backend.decode(self.encode("a").ids.tolist(), skip_special_tokens=False))


def load_tokenizer(name: str, *, needs_special_tokens: bool) -> SubwordTokenizer:
    for backend in _backends(name):
        tokenizer = SubwordTokenizer(backend)
        if tokenizer.keeps_text() and (tokenizer.suffix or not needs_special_tokens):
            return tokenizer
    raise KoSamrankError(
        f"The tokenizer of {name!r} is missing, or does not give back the text that it was given: "
        "put the model's own tokenizer.json in its folder."
    )


def _backends(name: str) -> Iterator[Tokenizer]:
    """tokenizer.json as it stands comes first. It loads several times faster, and AutoTokenizer, which goes by the
    model's family, rebuilds KoGPT2's as a byte-level tokenizer that turns Hangul into rubbish."""
    saved = _cached_backend(name) or load_pretrained(_saved_backend, name)
    if saved:
        yield saved
    from transformers import AutoTokenizer

    rebuilt = load_pretrained(AutoTokenizer.from_pretrained, name, trust_remote_code=False)
    if hasattr(rebuilt, "backend_tokenizer"):
        yield rebuilt.backend_tokenizer


def _cached_backend(name: str) -> Tokenizer | None:
    """None for a damaged file too, whose fault `load_pretrained` then names."""
    path = local_file(name, "tokenizer.json")
    with suppress(Exception):  # tokenizers raises the bare class
        return Tokenizer.from_file(str(path)) if path else None
    return None


def _saved_backend(name: str, **options: Any) -> Tokenizer | None:
    from transformers.utils.hub import cached_file

    path = cached_file(name, "tokenizer.json", _raise_exceptions_for_missing_entries=False, **options)
    return Tokenizer.from_file(path) if path else None
