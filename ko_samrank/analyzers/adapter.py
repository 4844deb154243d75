"""What the three Korean adapters have in common."""

import os
import threading
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from ko_samrank.analyzers.protocol import Morpheme
from ko_samrank.analyzers.sejong import Tagged, to_morphemes
from ko_samrank.errors import OptionError


class _SharedEngine:
    def __init__(self, engine: Any) -> None:
        self.engine = engine
        self.lock = threading.Lock()


# An engine takes seconds and hundreds of megabytes to start, so adapters with the same settings share one.
_engines: WeakValueDictionary[object, _SharedEngine] = WeakValueDictionary()
_starting = threading.Lock()


class KoreanAdapter(ABC):
    """An adapter that can be pickled, and shared between threads."""

    name: ClassVar[str]

    def __init__(self, *, user_dictionary: str | os.PathLike[str] | None = None) -> None:
        """`user_dictionary` is a file in the analyzer's own format."""
        path = None if user_dictionary is None else Path(user_dictionary).resolve()
        if path and not path.is_file():
            raise OptionError(f"The user dictionary {user_dictionary} is not a file: check the path.")
        self._user_dictionary = path
        settings = (self.name, path, path and path.stat().st_mtime_ns)
        with _starting:
            self._shared = _engines.get(settings) or _SharedEngine(self._start(path))
            _engines[settings] = self._shared

    def analyze(self, text: str) -> list[Morpheme]:
        with self._shared.lock:
            tokens = self._tag(self._shared.engine, text)
        return to_morphemes(text, tokens)

    def __getstate__(self) -> dict[str, Path | None]:
        return {"user_dictionary": self._user_dictionary}

    def __setstate__(self, state: dict[str, Path | None]) -> None:
        KoreanAdapter.__init__(self, **state)

    @abstractmethod
    def _start(self, user_dictionary: Path | None) -> Any: ...

    @abstractmethod
    def _tag(self, engine: Any, text: str) -> list[Tagged]: ...
