"""A pretrained encoder or decoder, loaded for its attention alone."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig, AutoModel

from ko_samrank.arrays import Ints
from ko_samrank.attention import capture
from ko_samrank.attention.files import load_pretrained, quiet_loading
from ko_samrank.attention.fingerprint import fingerprint
from ko_samrank.attention.hardware import resolve_device, resolve_precision
from ko_samrank.attention.tokenizer import load_tokenizer
from ko_samrank.errors import KoSamrankError, OptionError, first_line
from ko_samrank.heads import Head


class AttentionModel:
    """Weights are mapped from their file, so layers that `prepare` drops are never read into memory."""

    def __init__(self, name: str, *, device: str = "auto", precision: str = "auto") -> None:
        self.name = name
        self.device = resolve_device(device)
        self.precision = resolve_precision(precision, self.device)
        config = _load_config(name)
        self.layer_count: int = config.num_hidden_layers
        self.heads_per_layer: int = config.num_attention_heads
        self._network, unloaded = _load_network(name, config)
        self._pad_id: int = getattr(config, "pad_token_id", None) or 0
        self._run = self._choose_capture()
        self.is_decoder = self._looks_only_backward()

        self.tokenizer = load_tokenizer(name, needs_special_tokens=not self.is_decoder)
        rows = self._network.get_input_embeddings().weight.shape[0]
        if self.tokenizer.size > rows:
            raise KoSamrankError(
                f"The tokenizer of {name!r} has {self.tokenizer.size:,} tokens but the model has {rows:,}: "
                "use the tokenizer that was saved with these weights."
            )
        self.fingerprint = fingerprint(self._network, self.tokenizer, unloaded)
        self.max_tokens = _max_tokens(self._network)

    def prepare(self, heads: Sequence[Head]) -> None:
        """Drop the layers below the deepest of these heads, and move the rest to the device."""
        for head in heads:
            if head.layer > self.layer_count or head.head > self.heads_per_layer:
                raise OptionError(
                    f"The model {self.name!r} has no head {head}: choose from L1H1 "
                    f"to {Head(self.layer_count, self.heads_per_layer)}."
                )
        for module in self._network.modules():
            if isinstance(module, torch.nn.ModuleList) and len(module) == self.layer_count:
                if self._run is capture.run_fused:
                    del module[max(head.layer for head in heads) :]
                break
        # Buffers keep their type: rotary frequencies in bfloat16 would shift distant positions.
        for weight in self._network.parameters():
            weight.data = weight.data.to(getattr(torch, self.precision))
        self._network.to(self.device)

    @torch.inference_mode()
    def visit_maps(self, windows: Sequence[Ints], heads: Sequence[Head], visit: capture.Visitor) -> None:
        """Run one batch. Each layer's maps go to `visit` in the order of `heads`, and are then let go."""
        lengths = [len(window) for window in windows]
        ids = torch.full((len(windows), max(lengths)), self._pad_id)
        for row, window in enumerate(windows):
            ids[row, : len(window)] = torch.from_numpy(window)
        mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        wanted: dict[int, list[int]] = {}
        for head in heads:
            wanted.setdefault(head.layer, []).append(head.head - 1)
        device = self._network.device
        inputs = {"input_ids": ids.to(device), "attention_mask": mask.long().to(device)}
        self._run(self._network, inputs, capture.Capture(wanted, lengths, visit))

    def _choose_capture(self) -> Any:
        config = self._network.config
        changes_softmax = getattr(config, "attn_logit_softcapping", None) or any(
            name.endswith(".sinks") for name, _ in self._network.named_parameters()
        )
        if not changes_softmax and getattr(self._network, "_supports_sdpa", False):
            with quiet_loading():
                self._network.set_attn_implementation(capture.IMPLEMENTATION)
        return capture.run_fused if config._attn_implementation == capture.IMPLEMENTATION else capture.run_eager

    def _looks_only_backward(self) -> bool:
        """Configurations do not say reliably whether a model is a decoder; its first map does."""
        maps: list[Tensor] = []
        try:
            self.visit_maps([torch.arange(5, 9).numpy()], [Head(1, 1)], lambda _row, _layer, seen: maps.append(seen))
            return not maps[0].triu(1).any()
        except (AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
            raise KoSamrankError(
                f"The attention of {self.name!r} cannot be read ({first_line(error)}): "
                "use a text encoder or decoder such as BERT, XLM-R or GPT-2."
            ) from error


def _load_config(name: str) -> Any:
    config = load_pretrained(AutoConfig.from_pretrained, name, trust_remote_code=False)
    if config.is_encoder_decoder or not hasattr(config, "num_attention_heads"):
        raise KoSamrankError(
            f"The model {name!r} ({config.model_type}) is not a plain encoder or decoder: "
            "use one such as BERT, XLM-R or GPT-2."
        )
    config.use_cache = False
    if hasattr(config, "attention_type") and config.model_type == "big_bird":
        config.attention_type = "original_full"
    return config


def _load_network(name: str, config: Any) -> tuple[Any, set[str]]:
    network, report = load_pretrained(
        AutoModel.from_pretrained,
        name,
        config=config,
        dtype="auto",
        attn_implementation="eager",
        output_loading_info=True,
        trust_remote_code=False,
    )
    unloaded = set(report["missing_keys"])
    # transformers fills a missing weight with random numbers, and that would give plausible rubbish.
    if needed := sorted(key for key in unloaded if "pooler" not in key):
        raise KoSamrankError(
            f"The weights of {name!r} lack {len(needed)} tensors, such as {needed[0]}: "
            "use the weights that belong to this config.json."
        )
    return network.eval().requires_grad_(False), unloaded


def _max_tokens(network: Any) -> int:
    positions: int = getattr(network.config, "max_position_embeddings", None) or 512
    # RoBERTa numbers positions from just after its padding id: 514 positions hold 512 tokens.
    table = getattr(getattr(network, "embeddings", None), "position_embeddings", None)
    padding_index: int | None = getattr(table, "padding_idx", None)
    return positions if padding_index is None else positions - padding_index - 1
