"""A progress bar on stderr, shown only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(label: str, total: int, *, done: int = 0, show: bool = True) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the number of steps just finished."""
    if not (show and sys.stderr.isatty()):
        yield lambda _: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn(label),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.fields[rate]}"),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        speed_estimate_period=600,
    ) as bar:
        task = bar.add_task(label, total=total, completed=done, rate="")

        def advance(steps: int) -> None:
            bar.advance(task, steps)
            state = bar.tasks[0]
            bar.update(task, rate=f"{(state.completed - done) / max(state.elapsed or 0, 1e-3):.1f}/s")

        yield advance
