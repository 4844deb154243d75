import ipaddress
import time
from contextlib import suppress

import psutil
import pytest
from jobs import TESTS, analyzed, assert_same_rows, finish, start

from ko_samrank.integrations.ray_job import Pool, plan_pool
from ko_samrank.integrations.ray_session import ray_session


@pytest.fixture(autouse=True)
def workers_at_full_priority(monkeypatch):
    """Ray's workers yield to every other process, and would starve on a busy machine."""
    monkeypatch.setenv("RAY_worker_niceness", "0")


def test_a_local_ray_skips_finished_parts_and_retries_a_killed_worker(job, tmp_path):
    arguments = [*job, "-o", tmp_path / "out.jsonl"]
    finish(start(tmp_path, arguments, at=40))
    analyzed(tmp_path)
    (tmp_path / "sabotaged").unlink()

    process = start(tmp_path, [*arguments, "--resume", "--ray", "local"], at=100)
    hosts, programs = set(), set()
    while process.poll() is None:
        with suppress(psutil.Error):
            for member in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
                programs.update(member.cmdline())
                hosts.update(end.ip for link in member.net_connections() for end in (link.laddr, link.raddr) if end)
        time.sleep(0.5)
    status, errors = finish(process)

    assert status == 0, errors
    assert_same_rows(tmp_path / "out.jsonl", tmp_path / "unbroken.jsonl")
    lines = analyzed(tmp_path)
    assert {number for _, number in lines} == set(range(32, 150))
    assert len({pid for pid, number in lines if number == 100}) == 2
    assert hosts
    assert all(ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback for host in hosts), hosts
    assert not any(program.endswith("dashboard.py") for program in programs)


def test_map_batches_and_a_running_clusters_address(job, tiny, tiny_model, labelled, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(TESTS))
    with ray_session("local") as ray:
        from ko_samrank.integrations import BatchTagger

        rows = [{"id": d.id, "본문": d.text} for d in labelled[:5]] + [{"id": "empty", "본문": ""}]
        dataset = ray.data.from_items(rows).map_batches(
            BatchTagger,
            fn_constructor_kwargs={"model": tiny_model, "precision": "float32", "top_k": 3},
            compute=ray.data.ActorPoolStrategy(size=1),
            batch_size=4,
        )
        tagged = {row["id"]: [phrase["text"] for phrase in row["keyphrases"]] for row in dataset.take_all()}
        assert tagged == {row["id"]: [p.text for p in tiny.extract(row["본문"], top_k=3)] for row in rows}

        address = ray.get_runtime_context().gcs_address
        status, errors = finish(start(tmp_path, [*job, "-o", tmp_path / "out.jsonl", "--ray", address]))
    assert status == 0, errors
    assert_same_rows(tmp_path / "out.jsonl", tmp_path / "unbroken.jsonl")


@pytest.mark.parametrize(
    ("resources", "workers", "use_gpus", "expected"),
    [
        ({"CPU": 2}, None, True, Pool(1, 2, 0)),
        ({"CPU": 32}, None, True, Pool(8, 4, 0)),
        ({"CPU": 32}, 1, True, Pool(1, 16, 0)),
        ({"CPU": 32, "GPU": 2}, None, True, Pool(2, 1, 1)),
        ({"CPU": 32, "GPU": 2}, 4, True, Pool(4, 1, 0.5)),
        ({"CPU": 32, "GPU": 2}, None, False, Pool(8, 4, 0)),
    ],
)
def test_cores_and_gpus_are_shared_out(resources, workers, use_gpus, expected):
    assert plan_pool(resources, workers, use_gpus=use_gpus, largest_node=16) == expected
