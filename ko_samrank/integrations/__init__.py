"""ko_samrank inside other frameworks. Each class imports its framework when it is first named."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ko_samrank.errors import needs_extra

if TYPE_CHECKING:
    from ko_samrank.integrations.ray_batches import BatchTagger
    from ko_samrank.integrations.scikit_learn import KeyphraseTransformer

__all__ = ["BatchTagger", "KeyphraseTransformer"]

_HOMES = {"BatchTagger": ("ray_batches", "ray"), "KeyphraseTransformer": ("scikit_learn", "sklearn")}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, extra = _HOMES[name]
    with needs_extra(extra, name):
        return getattr(import_module(f"{__name__}.{module}"), name)
