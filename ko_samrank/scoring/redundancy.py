"""How little a phrase adds to those already listed."""

from collections.abc import Mapping

from ko_samrank.candidates.finder import Candidates


class Redundancy:
    def __init__(self, found: Candidates, occurrences: Mapping[int, list[int]]) -> None:
        self._found = found
        self._occurrences = occurrences
        self._covered = bytearray(len(found.page.text))
        self._listed: set[str] = set()
        self._shortest_listed_around: dict[str, int] = {}

    def add(self, index: int) -> None:
        # A joined abbreviation is listed in both its forms.
        for key in {self._found.keys[owner] for owner in [index, *self._found.owners[self._occurrences[index]]]}:
            self._listed.add(key)
            for piece in _pieces(key):
                self._shortest_listed_around[piece] = min(len(key), self._shortest_listed_around.get(piece, len(key)))
        for start, end in self._spans(index):
            self._covered[start:end] = b"\1" * (end - start)

    def is_nested(self, index: int) -> bool:
        return self._likeness(self._found.keys[index]) > 0

    def of(self, index: int) -> float:
        """0 for a phrase that is all new. It never falls as the list grows."""
        shares = [self._covered.count(1, start, end) / (end - start) for start, end in self._spans(index)]
        # An occurrence that lies wholly inside a listed phrase is no mention of its own.
        covered = sum(2 if share == 1 else share for share in shares) / len(shares)
        return covered + 2 * self._likeness(self._found.keys[index])

    def _likeness(self, key: str) -> float:
        """The length ratio to the closest listed phrase that holds this one, or that it holds: 영천 and 영천시, 2/3."""
        around = self._shortest_listed_around.get(key)
        within = max(map(len, self._listed & _pieces(key)), default=0)
        return max(len(key) / around if around else 0, within / len(key))

    def _spans(self, index: int) -> list[tuple[int, int]]:
        return [(int(self._found.starts[at]), int(self._found.ends[at])) for at in self._occurrences[index]]


def _pieces(key: str) -> set[str]:
    return {key[start:end] for start in range(len(key)) for end in range(start + 1, len(key) + 1)}
