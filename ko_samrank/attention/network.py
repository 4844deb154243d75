"""Any encoder or decoder, run by transformers."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig, AutoModel

from ko_samrank.arrays import Ints
from ko_samrank.attention import capture
from ko_samrank.attention.backbone import Shape, Visitor, Wanted
from ko_samrank.attention.files import load_pretrained, quiet_loading
from ko_samrank.errors import KoSamrankError, first_line


class TransformersNetwork:
    """Weights are mapped from their file, so layers that `prepare` drops are never read into memory."""

    pads = True
    has_int8 = False

    def __init__(self, name: str) -> None:
        config = _load_config(name)
        self.module = load_network(name, config, dtype="auto", attn_implementation="eager").requires_grad_(False)
        self.shape = Shape(
            family=config.model_type,
            layers=config.num_hidden_layers,
            heads=config.num_attention_heads,
            width=config.hidden_size,
            vocabulary=self.module.get_input_embeddings().weight.shape[0],
            max_tokens=max_tokens(self.module),
        )
        self._pad_id: int = getattr(config, "pad_token_id", None) or 0
        self._run = self._choose_capture()
        self._wanted: Wanted = {1: [0]}
        self.is_decoder = self._looks_only_backward(name)

    def matrices(self) -> list[Tensor]:
        return [weight for name, weight in self.module.named_parameters() if weight.ndim == 2 and "pooler" not in name]

    def prepare(self, wanted: Wanted, precision: str, device: torch.device) -> None:
        self._wanted = wanted
        if self._run is capture.run_fused:
            drop_layers_after(self.module, max(wanted))
        # Buffers keep their type: rotary frequencies in bfloat16 would shift distant positions.
        for weight in self.module.parameters():
            weight.data = weight.data.to(getattr(torch, precision))
        self.module.to(device)

    def visit_maps(self, windows: Sequence[Ints], visit: Visitor) -> None:
        lengths = [len(window) for window in windows]
        ids = torch.full((len(windows), max(lengths)), self._pad_id)
        for row, window in enumerate(windows):
            ids[row, : len(window)] = torch.from_numpy(window)
        mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        device = self.module.device
        inputs = {"input_ids": ids.to(device), "attention_mask": mask.long().to(device)}
        self._run(self.module, inputs, capture.Capture(self._wanted, lengths, visit))

    def _choose_capture(self) -> Any:
        config = self.module.config
        changes_softmax = getattr(config, "attn_logit_softcapping", None) or any(
            name.endswith(".sinks") for name, _ in self.module.named_parameters()
        )
        if not changes_softmax and getattr(self.module, "_supports_sdpa", False):
            with quiet_loading():
                self.module.set_attn_implementation(capture.IMPLEMENTATION)
        return capture.run_fused if config._attn_implementation == capture.IMPLEMENTATION else capture.run_eager

    @torch.inference_mode()
    def _looks_only_backward(self, name: str) -> bool:
        """Configurations do not say reliably whether a model is a decoder; its first map does."""
        maps: list[Tensor] = []
        try:
            self.visit_maps([torch.arange(5, 9).numpy()], lambda _row, _layer, seen: maps.append(seen))
            return not maps[0].triu(1).any()
        except (AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
            raise KoSamrankError(
                f"The attention of {name!r} cannot be read ({first_line(error)}): "
                "use a text encoder or decoder such as BERT, XLM-R or GPT-2."
            ) from error


def drop_layers_after(network: Any, depth: int) -> None:
    for module in network.modules():
        if isinstance(module, torch.nn.ModuleList) and len(module) == network.config.num_hidden_layers:
            del module[depth:]
            return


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


def load_network(name: str, config: Any, **options: Any) -> Any:
    network, report = load_pretrained(
        AutoModel.from_pretrained, name, config=config, output_loading_info=True, trust_remote_code=False, **options
    )
    # transformers fills a missing weight with random numbers, and that would give plausible rubbish.
    if needed := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise KoSamrankError(
            f"The weights of {name!r} lack {len(needed)} tensors, such as {needed[0]}: "
            "use the weights that belong to this config.json."
        )
    return network.eval()


def max_tokens(network: Any) -> int:
    positions: int = getattr(network.config, "max_position_embeddings", None) or 512
    # RoBERTa numbers positions from just after its padding id: 514 positions hold 512 tokens.
    table = getattr(getattr(network, "embeddings", None), "position_embeddings", None)
    padding_index: int | None = getattr(table, "padding_idx", None)
    return positions if padding_index is None else positions - padding_index - 1
