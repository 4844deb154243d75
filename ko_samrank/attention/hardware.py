"""Choosing the device and the precision."""

from collections.abc import Mapping
from typing import Any

import torch

from ko_samrank.errors import OptionError, first_line

# In a narrower model, scaling the inputs costs more than the integer product saves.
_NARROWEST_FOR_INT8 = 384


def resolve_device(device: str) -> torch.device:
    if device == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        resolved = torch.device(device)
        torch.zeros(1, device=resolved).cpu()
    except (AssertionError, ImportError, RuntimeError, TypeError) as error:
        raise OptionError(
            f"The device {device!r} cannot be used ({first_line(error)}): use auto, cpu, or a GPU such as cuda:0."
        ) from error
    return resolved


def resolve_precision(precision: str, device: torch.device, *, has_int8: bool, width: int) -> str:
    """Emulated bfloat16 is several times slower than float32, so auto takes only what the hardware has."""
    processor = _processor() if device.type == "cpu" else {}
    if precision == "int8" and not has_int8:
        raise OptionError("int8 runs the BERT, RoBERTa, XLM-R and ELECTRA families only: use precision auto.")
    if precision == "int8" and not processor.get("avx2"):
        raise OptionError("int8 needs the device cpu, on an x86 processor with AVX2: use precision auto.")
    if precision != "auto":
        return precision
    if device.type == "cuda":
        return "bfloat16" if is_bfloat16_gpu(device) else "float32"
    if has_int8 and processor.get("avx2") and width >= _NARROWEST_FOR_INT8:
        return "int8"
    return "bfloat16" if processor.get("avx512_bf16") or processor.get("amx_bf16") else "float32"


def is_bfloat16_gpu(device: torch.device) -> bool:
    return device.type == "cuda" and torch.cuda.get_device_capability(device)[0] >= 8


def _processor() -> Mapping[str, Any]:
    """The instruction sets that oneDNN, which runs both reduced precisions, can use."""
    if not torch.backends.mkldnn.is_available():
        return {}
    if hasattr(torch.cpu, "get_capabilities"):
        return torch.cpu.get_capabilities()
    return {"avx2": torch.cpu._is_avx2_supported(), "avx512_bf16": torch.cpu._is_avx512_bf16_supported()}
