"""The weights of a model with BERT's layers, under one set of names."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from ko_samrank.attention.backbone import Shape
from ko_samrank.attention.files import local_file

_FAMILIES = ("bert", "electra", "roberta", "xlm-roberta")
_HEAD_PREFIX = re.compile(r"^(?:bert|electra|roberta)\.")


@dataclass(frozen=True)
class BertWeights:
    shape: Shape
    tensors: Mapping[str, Tensor]
    epsilon: float
    first_position: int

    @classmethod
    def on_disk(cls, name: str) -> "BertWeights | None":
        """Mapped from the file, so that what is not used is never read. None leaves the model to transformers."""
        config, weights = local_file(name, "config.json"), local_file(name, "model.safetensors")
        if not config or not weights:
            return None
        try:
            settings = json.loads(config.read_bytes())
            return cls.of(settings, load_file(weights)) if settings["model_type"] in _FAMILIES else None
        except (KeyError, OSError, SafetensorError, TypeError, ValueError):  # transformers names the fault
            return None

    @classmethod
    def of(cls, config: Mapping[str, Any], saved: Mapping[str, Tensor]) -> "BertWeights | None":
        """None unless the model is a plain BERT, with every tensor in the size that its configuration gives."""
        is_plain = (
            config["model_type"] in _FAMILIES
            and config["hidden_act"] == "gelu"
            and config.get("position_embedding_type", "absolute") == "absolute"
            and not any(map(config.get, ("is_decoder", "is_encoder_decoder", "quantization_config")))
        )
        if not is_plain:
            return None
        renamed = {_plain_name(name): tensor for name, tensor in saved.items()}
        sizes = _sizes(config)
        if any(name not in renamed or renamed[name].shape != size for name, size in sizes.items()):
            return None
        # RoBERTa numbers positions from just after its padding id: 514 positions hold 512 tokens.
        first_position = config["pad_token_id"] + 1 if "roberta" in config["model_type"] else 0
        shape = Shape(
            family=config["model_type"],
            layers=config["num_hidden_layers"],
            heads=config["num_attention_heads"],
            width=config["hidden_size"],
            vocabulary=config["vocab_size"],
            max_tokens=config["max_position_embeddings"] - first_position,
        )
        return cls(shape, {name: renamed[name] for name in sizes}, config["layer_norm_eps"], first_position)

    def pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self.tensors[f"{name}.weight"].float(), self.tensors[f"{name}.bias"].float()


def _plain_name(name: str) -> str:
    return _HEAD_PREFIX.sub("", name).replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")


def _sizes(config: Mapping[str, Any]) -> dict[str, tuple[int, ...]]:
    width, inner = config["hidden_size"], config["intermediate_size"]
    layer = {
        "attention.self.query": (width, width),
        "attention.self.key": (width, width),
        "attention.self.value": (width, width),
        "attention.output.dense": (width, width),
        "attention.output.LayerNorm": (width,),
        "intermediate.dense": (inner, width),
        "output.dense": (width, inner),
        "output.LayerNorm": (width,),
    }
    with_bias: dict[str, tuple[int, ...]] = {"embeddings.LayerNorm": (width,)}
    for index in range(config["num_hidden_layers"]):
        with_bias |= {f"encoder.layer.{index}.{name}": size for name, size in layer.items()}
    tables = {"word": "vocab_size", "position": "max_position_embeddings", "token_type": "type_vocab_size"}
    return (
        {f"{name}.weight": size for name, size in with_bias.items()}
        | {f"{name}.bias": size[:1] for name, size in with_bias.items()}
        | {f"embeddings.{table}_embeddings.weight": (config[rows], width) for table, rows in tables.items()}
    )
