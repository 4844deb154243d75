"""Choosing the device and the precision."""

import torch

from ko_samrank.errors import OptionError, first_line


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


def resolve_precision(precision: str, device: torch.device) -> str:
    """Emulated bfloat16 is several times slower than float32, so auto takes it only where it is native."""
    if precision != "auto":
        return precision
    return "bfloat16" if _has_native_bfloat16(device) else "float32"


def _has_native_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    if device.type != "cpu" or not torch.backends.mkldnn.is_available():
        return False
    if hasattr(torch.cpu, "get_capabilities"):
        capabilities = torch.cpu.get_capabilities()
        return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
    return bool(torch.cpu._is_avx512_bf16_supported())
