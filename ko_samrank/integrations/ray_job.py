"""Running a tagging job's parts on Ray Data.

The driver reads the input and writes the output, so the cluster needs no shared disk.
"""

import logging
import pickle
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ko_samrank.batch.parts import Part, Runner, Tagged, tag_documents
from ko_samrank.batch.workers import Factory
from ko_samrank.errors import KoSamrankError
from ko_samrank.integrations.ray_session import ray_session

_CPUS_PER_ACTOR = 4


class Pool(NamedTuple):
    actors: int
    cpus: int
    gpus: float


def plan_pool(resources: Mapping[str, float], workers: int | None, *, use_gpus: bool, largest_node: int) -> Pool:
    """One actor a GPU if there are any, or else one for every few cores. `workers` actors share them evenly."""
    cpus, gpus = int(resources.get("CPU", 1)), int(resources.get("GPU", 0)) if use_gpus else 0
    actors = min(cpus, workers or gpus or -(-cpus // _CPUS_PER_ACTOR))
    if gpus:
        return Pool(actors, 1, 1 / -(-actors // gpus))
    return Pool(actors, max(1, min(cpus // actors, largest_node)), 0)


def on_ray(
    factory: Factory, options: Mapping[str, Any], address: str, workers: int | None, *, use_gpus: bool
) -> Runner:
    def run(parts: Iterable[Part]) -> Iterator[tuple[int, list[Tagged]]]:
        with ray_session(address) as ray:
            import pyarrow as pa

            _quieten(ray)
            # The object store spills to disk what it cannot hold. Pickles keep text that Arrow would refuse.
            blocks = [ray.put(pa.table({"part": [pickle.dumps(part)]})) for part in parts]
            largest_node = max(int(node["Resources"].get("CPU", 0)) for node in ray.nodes() if node["Alive"])
            pool = plan_pool(ray.cluster_resources(), workers, use_gpus=use_gpus, largest_node=largest_node)
            # Ray Data restarts a lost actor and retries its parts.
            tagged = ray.data.from_arrow_refs(blocks).map_batches(
                _PartTagger,
                fn_constructor_args=(pickle.dumps(factory), options, pool.cpus),
                batch_size=1,
                batch_format="pyarrow",
                compute=ray.data.ActorPoolStrategy(min_size=1, initial_size=pool.actors, max_size=pool.actors),
                num_cpus=pool.cpus,
                num_gpus=pool.gpus,
            )
            try:
                for batch in tagged.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
                    yield from map(pickle.loads, batch["tagged"].to_pylist())
            except ray.exceptions.RayError as error:
                cause = str(error).strip().splitlines()[-1]
                raise KoSamrankError(
                    f"A Ray worker failed ({cause}): each node needs ko-samrank, the model and enough memory."
                ) from error

    return run


def _quieten(ray: Any) -> None:
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = False
    context.print_on_execution_start = False


class _PartTagger:
    def __init__(self, factory: bytes, options: Mapping[str, Any], threads: int) -> None:
        import torch

        torch.set_num_threads(threads)
        self._extractor = pickle.loads(factory)()
        self._options = options

    def __call__(self, batch: Any) -> Any:
        import pyarrow as pa

        parts = map(pickle.loads, batch["part"].to_pylist())
        results = [(part.number, tag_documents(self._extractor, part.documents, self._options)) for part in parts]
        return pa.table({"tagged": list(map(pickle.dumps, results))})
