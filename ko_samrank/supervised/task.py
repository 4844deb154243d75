"""What a kind of model gives the shared training code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from ko_samrank.documents import Document
from ko_samrank.formats.records import Record
from ko_samrank.supervised.checkpoint import Network, Settings
from ko_samrank.supervised.encoder import Encoder


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int


class Labelled(NamedTuple):
    """`labels` is what the task read from the record. It must be JSON, since it is part of a run's identity."""

    document: Document
    labels: Any


class Task(Protocol):
    kind: str
    measure: str

    @property
    def settings(self) -> Settings: ...

    def read_labels(self, document: Document, record: Record) -> Any:
        """None leaves the record out, and a DocumentError refuses it. It is quick, and needs no model."""
        ...

    def check_learnable(self, labelled: Sequence[Labelled]) -> None: ...

    def build(self, encoder: Encoder, model: str) -> Network: ...

    def examples(self, network: Any, labelled: Labelled) -> Sequence[Any]: ...

    def validate(self, network: Any, labelled: Sequence[Labelled]) -> float: ...
