"""Tagging parts in several processes of one machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from multiprocessing.connection import Connection
from typing import Any

from ko_samrank.batch.parts import Part, Runner, Tagged, Tagger, tag_documents
from ko_samrank.errors import KoSamrankError

Factory = Callable[[], Tagger]

_extractor: Tagger | None = None


def in_workers(factory: Factory, options: Mapping[str, Any], workers: int) -> Runner:
    def run(parts: Iterable[Part]) -> Iterator[tuple[int, list[Tagged]]]:
        import torch

        # Komoran's JVM and torch's threads hang after a fork.
        context = multiprocessing.get_context("spawn")
        lifeline, held_end = context.Pipe(duplex=False)
        threads = max(1, torch.get_num_threads() // workers)
        pool = ProcessPoolExecutor(workers, context, _start_worker, (factory, threads, lifeline))
        waiting = iter(parts)
        running: set[Future[tuple[int, list[Tagged]]]] = set()
        try:
            # Only a few parts are in flight, so that memory does not grow with the input.
            while running := running | {
                pool.submit(_tag, part, options) for part in islice(waiting, 2 * workers - len(running))
            }:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
            pool.shutdown()
        except BrokenProcessPool as error:
            raise KoSamrankError("A worker process died, perhaps for lack of memory: use fewer --workers.") from error
        finally:
            held_end.close()
            pool.shutdown(cancel_futures=True)

    return run


def _start_worker(factory: Factory, threads: int, lifeline: Connection) -> None:
    global _extractor
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_when_cut, args=(lifeline,), daemon=True).start()
    import torch

    torch.set_num_threads(threads)
    _extractor = factory()


def _exit_when_cut(lifeline: Connection) -> None:
    """The pipe closes when the parent stops, even by kill -9, so no worker is left holding a model."""
    lifeline.poll(None)
    os._exit(1)


def _tag(part: Part, options: Mapping[str, Any]) -> tuple[int, list[Tagged]]:
    assert _extractor is not None
    return part.number, tag_documents(_extractor, part.documents, options)
