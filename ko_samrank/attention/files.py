"""Finding a model's files by name or folder, quietly, with errors that say what to do."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ko_samrank.errors import KoSamrankError, first_line

T = TypeVar("T")

# transformers changes process-wide state while it loads.
_loading = threading.RLock()


def local_file(name: str, filename: str) -> Path | None:
    """A file of the model, if it is in its folder or already cached. Importing transformers would take seconds."""
    if Path(name).is_dir():
        path = Path(name, filename)
        return path if path.is_file() else None
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, filename)
    except ValueError:  # not a model's name; load_pretrained says so
        return None
    return Path(cached) if isinstance(cached, str) else None


@contextmanager
def quiet_loading() -> Iterator[None]:
    """Hide transformers' reports for the time of a load. A download still shows its progress."""
    from huggingface_hub.utils import logging as hub_logging
    from transformers.utils import logging

    def hide_bar(_factory: object, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return logging.EmptyTqdm(*args, **kwargs)

    with _loading:
        levels = logging.get_verbosity(), hub_logging.get_verbosity()
        logging.set_verbosity_error()
        hub_logging.set_verbosity_error()
        hook = logging.set_tqdm_hook(hide_bar)
        try:
            yield
        finally:
            logging.set_tqdm_hook(hook)
            logging.set_verbosity(levels[0])
            hub_logging.set_verbosity(levels[1])


def load_pretrained(load: Callable[..., T], name: str, **options: Any) -> T:
    """Call a `from_pretrained`. The cache comes first, so that a closed network costs no wait."""
    path = Path(name)
    if path.is_dir() and not (path / "config.json").is_file():
        raise KoSamrankError(f"The folder {name} has no config.json: copy the whole model folder.")
    if not path.is_dir() and (path.exists() or path.is_absolute() or name.startswith(".") or name.count("/") > 1):
        raise KoSamrankError(f"The model {name!r} is not a folder: give the folder that holds config.json.")
    with quiet_loading():
        try:
            try:
                return load(name, local_files_only=True, **options)
            except Exception:  # a partly filled cache fails in many ways
                if path.is_dir():
                    raise
                return load(name, **options)
        except Exception as error:  # the hub, safetensors and tokenizers each have their own classes
            remedy = (
                "copy the whole model folder again"
                if path.is_dir()
                else "check the name, or with no internet pass a copied model folder (docs/models.md)"
            )
            raise KoSamrankError(f"The model {name!r} cannot be loaded ({first_line(error)}): {remedy}.") from error
