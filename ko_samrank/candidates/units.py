"""The smallest pieces that phrases are made of."""

from collections.abc import Iterable
from typing import NamedTuple

from ko_samrank.analyzers.protocol import Role


class Unit(NamedTuple):
    start: int
    end: int
    role: Role
    is_user_word: bool = False


NOUNS = frozenset({Role.NOUN, Role.PROPER_NOUN, Role.FOREIGN})
NOUN_PARTS = NOUNS | {Role.NUMBER, Role.PREFIX, Role.SUFFIX, Role.MODIFIER}


def overlay(units: list[Unit], replacements: Iterable[Unit]) -> list[Unit]:
    """Put ordered, disjoint replacements in place of what they cover. A unit that is partly covered keeps the rest."""
    merged: list[Unit] = []
    waiting = units[::-1]
    for new in replacements:
        while waiting and waiting[-1].start < new.end:
            old = waiting.pop()
            if old.start < new.start:
                merged.append(old if old.end <= new.start else old._replace(end=new.start))
            if old.end > new.end:
                waiting.append(old._replace(start=new.end))
        merged.append(new)
    return merged + waiting[::-1]
