"""The search's report: one HTML page that loads nothing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ko_samrank.pages import render
from ko_samrank.tuning.result import Example, SearchResult, Trial

_MOST_EXAMPLES = 30
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 420, 16, 200
_LINE_NAMES = {"ranker": "ranker", "ensemble": "ensemble", "head": "one head"}


@dataclass(frozen=True)
class _Chart:
    """Points are (x, y, F1 in points); ticks are (position, label)."""

    lines: dict[str, list[tuple[float, float, float]]]
    x_ticks: list[tuple[float, int]]
    y_ticks: list[tuple[float, int]]


def render_report(result: SearchResult) -> str:
    low, high = min(result.head_f1.values()), max(result.head_f1.values())
    layers: dict[int, list[tuple[int, float, float]]] = {}
    for (layer, head), f1 in result.head_f1.items():
        # Most heads lie near the best, so the cube spends the colours there.
        layers.setdefault(layer, []).append((head, f1, ((f1 - low) / max(high - low, 1e-9)) ** 3))
    return render(
        "search_report.html",
        result=result,
        layers=layers,
        by_size=_chart(result.trials, lambda trial: trial.setting.heads, merge_single_head=True),
        by_depth=_chart(result.trials, lambda trial: trial.setting.depth, merge_single_head=False),
        examples=_spread(result.examples),
    )


def _chart(trials: Iterable[Trial], x_of: Callable[[Trial], int], *, merge_single_head: bool) -> _Chart:
    best: dict[str, dict[int, float]] = {}
    for trial in trials:
        kind = "ensemble" if merge_single_head and trial.setting.scorer == "head" else trial.setting.scorer
        line = best.setdefault(_LINE_NAMES[kind], {})
        line[x_of(trial)] = max(line.get(x_of(trial), 0.0), 100 * trial.f1)
    steps = sorted({x for line in best.values() for x in line})
    x_at = dict(zip(steps, np.linspace(_LEFT + 20, _RIGHT - 20, len(steps)).tolist(), strict=True))
    ceiling = 10 * (int(max(f1 for line in best.values() for f1 in line.values())) // 10 + 1)

    def y_at(f1: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * f1 / ceiling

    return _Chart(
        lines={name: [(x_at[x], y_at(f1), f1) for x, f1 in sorted(line.items())] for name, line in best.items()},
        x_ticks=[(position, x) for x, position in x_at.items()],
        y_ticks=[(y_at(f1), f1) for f1 in range(0, ceiling + 1, 10)],
    )


def _spread(examples: list[Example]) -> list[Example]:
    """From the best document to the worst, evenly."""
    ordered = sorted(examples, key=lambda example: -example.f1)
    return [ordered[index] for index in np.linspace(0, len(ordered) - 1, min(len(ordered), _MOST_EXAMPLES), dtype=int)]
