"""A trained model's folder: checkpoint.json, heads.safetensors and encoder/ (docs/training.md)."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from ko_samrank.attention.files import quiet_loading
from ko_samrank.attention.hardware import resolve_device
from ko_samrank.errors import KoSamrankError, first_line
from ko_samrank.formats.atomic import write_text
from ko_samrank.supervised.encoder import Encoder

FORMAT_VERSION = 1
DESCRIPTION, HEADS, ENCODER = "checkpoint.json", "heads.safetensors", "encoder"


class Settings(BaseModel):
    """What a network is built from, besides its encoder."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid")


class Network(nn.Module):
    """Called with a list of training examples, it gives their loss."""

    kind: str
    encoder: Encoder
    settings: Settings
    # How much of the training is done, from 0 to 1.
    progress = 0.0

    def own_weights(self) -> dict[str, Tensor]:
        """All but the pretrained encoder's, which transformers saves so that it can rename them between releases."""
        return {name: weight for name, weight in self.state_dict().items() if not name.startswith("encoder.network.")}


N = TypeVar("N", bound=Network)


def save_checkpoint(network: Network, folder: Path, origin: Mapping[str, Any]) -> None:
    with quiet_loading():
        network.encoder.network.save_pretrained(folder / ENCODER)
    write_text(folder / ENCODER / "tokenizer.json", network.encoder.tokenizer.to_json())
    save_file({name: weight.contiguous() for name, weight in network.own_weights().items()}, folder / HEADS)
    settings = network.settings.model_dump()
    content = {"format_version": FORMAT_VERSION, "kind": network.kind, "settings": settings, **origin}
    write_text(folder / DESCRIPTION, json.dumps(content, ensure_ascii=False, indent=1) + "\n")
    for weights in folder.rglob("*.safetensors"):  # safetensors leaves them readable to their owner alone
        shutil.copymode(folder / DESCRIPTION, weights)


def read_description(folder: Path) -> dict[str, Any]:
    if not (folder / DESCRIPTION).is_file():
        raise KoSamrankError(f"{folder} has no {DESCRIPTION}: give a folder that ko-samrank train has finished.")
    try:
        description: dict[str, Any] = json.loads((folder / DESCRIPTION).read_bytes())
        if description["format_version"] > FORMAT_VERSION:
            raise KoSamrankError(f"The checkpoint {folder} was written by a newer release: upgrade ko-samrank.")
        return {"kind": description["kind"], "settings": description["settings"]}
    except (KeyError, OSError, TypeError, ValueError) as error:
        raise _damaged(folder, f"{DESCRIPTION}: {first_line(error)}") from error


def load_checkpoint(
    source: str | os.PathLike[str],
    kind: str,
    settings_type: type[Settings],
    build: Callable[[Encoder, Any], N],
    device: str,
) -> N:
    folder, resolved = Path(source).resolve(), resolve_device(device)
    description = read_description(folder)
    if description["kind"] != kind:
        raise KoSamrankError(f"{folder} holds a {description['kind']} model, but this needs a {kind} one.")
    try:
        settings = settings_type.model_validate(description["settings"])
    except ValidationError as error:
        fault = error.errors()[0]
        raise _damaged(folder, f"{'.'.join(map(str, ['settings', *fault['loc']]))}: {fault['msg']}") from error
    network = build(Encoder(str(folder / ENCODER)), settings)
    try:
        saved = load_file(folder / HEADS)
    except (OSError, SafetensorError) as error:
        raise _damaged(folder, f"{HEADS}: {first_line(error)}") from error
    if _shapes(saved) != _shapes(network.own_weights()):
        raise _damaged(folder, f"{HEADS} does not belong to {DESCRIPTION}")
    network.load_state_dict(saved, strict=False)
    return network.to(resolved).eval()


def checkpoint_digest(folder: Path) -> str:
    """The heads are trained with their encoder, so they tell one run from another."""
    settings = json.dumps(read_description(folder), sort_keys=True).encode()
    return hashlib.sha256(settings + (folder / HEADS).read_bytes()).hexdigest()


def _shapes(weights: Mapping[str, Tensor]) -> dict[str, tuple[int, ...]]:
    return {name: tuple(weight.shape) for name, weight in weights.items()}


def _damaged(folder: Path, cause: str) -> KoSamrankError:
    return KoSamrankError(f"The checkpoint {folder} is damaged ({cause}): copy the whole folder again.")
