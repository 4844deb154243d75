"""A pretrained encoder for fine-tuning, whose caller says what each token may see."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface, AutoConfig

from ko_samrank.attention.files import load_pretrained
from ko_samrank.attention.network import load_network, max_tokens
from ko_samrank.attention.tokenizer import load_tokenizer
from ko_samrank.attention.windows import batches_by_length
from ko_samrank.errors import KoSamrankError, OptionError

FAMILIES = ("bert", "distilbert", "electra", "roberta", "xlm-roberta")
_IMPLEMENTATION = "ko_samrank_sight"

# Each attending module's keys and values, [batch, head, token, width], from the passes so far.
Memory = dict[nn.Module, tuple[Tensor, Tensor]]


@dataclass(frozen=True)
class Sight:
    """`allowed[batch, new token, any token]`. The tokens of earlier passes with this `memory` come first."""

    allowed: Tensor
    memory: Memory = field(default_factory=dict)

    def attend(self, owner: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
        if earlier := self.memory.get(owner):
            key, value = torch.cat([earlier[0], key], dim=2), torch.cat([earlier[1], value], dim=2)
        self.memory[owner] = key, value
        return functional.scaled_dot_product_attention(query, key, value, self.allowed[:, None], scale=scale)


def _attend(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, _mask: object, *, sight: Sight, **options: Any
) -> tuple[Tensor, None]:
    # Attention dropout is left out: on a processor it rules out the fused kernel.
    return sight.attend(module, query, key, value, options.get("scaling")).transpose(1, 2), None


AttentionInterface.register(_IMPLEMENTATION, _attend)


class Encoder(nn.Module):
    def __init__(self, name: str, layers: int | None = None) -> None:
        """`layers` keeps only the first so many."""
        super().__init__()
        config = load_pretrained(AutoConfig.from_pretrained, name, trust_remote_code=False)
        if config.model_type not in FAMILIES or getattr(config, "is_decoder", False):
            raise KoSamrankError(
                f"The model {name!r} ({config.model_type}) cannot be trained: use an encoder of the families "
                f"{', '.join(FAMILIES)}."
            )
        if layers is not None and layers > config.num_hidden_layers:
            raise OptionError(f"layers cannot be {layers}: the model has {config.num_hidden_layers}.")
        config.num_hidden_layers = layers or config.num_hidden_layers
        self.network = load_network(name, config, dtype=torch.float32, attn_implementation=_IMPLEMENTATION)
        if hasattr(self.network, "pooler"):
            self.network.pooler = None
        self.tokenizer = load_tokenizer(name, needs_special_tokens=True)
        self.tokenizer.check_fits(name, len(self.words))
        self.opening_id, self.closing_id = self.tokenizer.prefix[0], self.tokenizer.suffix[-1]
        self.width: int = config.hidden_size
        self.max_tokens = max_tokens(self.network)
        self._first_position: int = config.max_position_embeddings - self.max_tokens
        # The word table is most of a multilingual model, and a few thousand documents would move little of it.
        self.words.requires_grad_(False)
        # A segment table of our own, because DistilBERT has none and RoBERTa has one row.
        self.segments = nn.Parameter(torch.zeros(2, self.words.shape[1]))
        types = getattr(self.network.embeddings, "token_type_embeddings", None)
        if types is not None and len(types.weight) > 1:
            self.segments.data[1] = types.weight.data[1] - types.weight.data[0]

    @property
    def words(self) -> Tensor:
        table: Tensor = self.network.get_input_embeddings().weight
        return table

    def forward(self, vectors: Tensor, segments: Tensor, positions: Tensor, sight: Sight) -> Tensor:
        """`vectors` are rows of `words`; the result is [batch, token, width]."""
        hidden: Tensor = self.network(
            inputs_embeds=vectors + functional.embedding(segments, self.segments),
            position_ids=positions + self._first_position,
            sight=sight,
        ).last_hidden_state
        return hidden

    def batches(self, lengths: Sequence[int]) -> Iterable[list[int]]:
        """Indices of rows to run together. A processor pays for padding in full; a GPU would rather have one batch."""
        return batches_by_length(lengths, 1024, pads=True) if self.words.is_cpu else [list(range(len(lengths)))]

    def padded(self, rows: Sequence[Sequence[int]]) -> Tensor:
        longest = max(map(len, rows))
        filled = [[*row, *[0] * (longest - len(row))] for row in rows]
        return torch.tensor(filled, dtype=torch.long, device=self.words.device)

    def is_real(self, rows: Sequence[Sequence[int]]) -> Tensor:
        """Which entries of `padded(rows)` are no padding."""
        return self.padded([[1] * len(row) for row in rows]).bool()
