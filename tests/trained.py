"""Training tiny models, and checkpoints as earlier releases wrote them."""

import json
import math
import zlib
from pathlib import Path

import pytest
import torch
from files import save
from helpers import letter_tokenizer
from safetensors.torch import save_file

from ko_samrank.cli import run

FIXTURES = Path(__file__).parent / "fixtures"


def train(kind, records, model, folder, *flags):
    """Validates on the same records, and gives the checkpoint's folder."""
    source = save(records, folder / "train.jsonl")
    validation = save(list({json.dumps(each): each for each in records}.values()), folder / "validation.jsonl")
    arguments = [
        "train",
        kind,
        source,
        "--validation",
        validation,
        "--model",
        model,
        "--layers",
        2,
        "-o",
        folder / "out",
    ]
    assert run(list(map(str, [*arguments, "--learning-rate", 1e-3, "--batch-size", 5, *flags]))) == 0
    return folder / "out"


def write_checkpoint(fixture, folder):
    """A fixture holds a checkpoint's JSON files and its tensors' shapes. The numbers come from each tensor's name."""
    (folder / "encoder").mkdir(parents=True)
    letter_tokenizer(wraps=True).save(str(folder / "encoder" / "tokenizer.json"))
    for name, content in fixture["files"].items():
        if name.endswith(".json"):
            (folder / name).write_text(json.dumps(content))
        else:
            save_file({key: made_up(key, shape) for key, shape in content.items()}, folder / name, {"format": "pt"})
    return folder


def made_up(name, shape):
    angles = torch.arange(math.prod(shape), dtype=torch.float64) ** 1.5 + zlib.crc32(name.encode()) % 1000
    return (0.15 * angles.sin() + name.lower().endswith("norm.weight")).float().view(shape)


def assert_format_opens(name, folder, output_of):
    """The fixtures stand for what users have stored. Never edit them."""
    fixture = json.loads((FIXTURES / f"{name}.json").read_text(encoding="utf-8"))
    assert output_of(write_checkpoint(fixture, folder)) == pytest.approx(fixture["output"], rel=1e-3, abs=1e-5)
