import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import psutil
import pytest
from files import OUTPUT_SUFFIXES, load, phrase_texts
from jobs import TESTS, analyzed, assert_same_rows, finish, start

from ko_samrank import Extractor
from ko_samrank.batch.state import State


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_killed_at_a_random_record_and_resumed(job, cli, tmp_path, suffix):
    output, record = tmp_path / f"out{suffix}", random.Random(suffix).randrange(32, 150)
    assert finish(start(tmp_path, [*job, "-o", output], at=record))[0] == -signal.SIGKILL
    assert not output.exists()
    assert "--resume" in cli(*job, "-o", output)[2]
    analyzed(tmp_path)
    assert cli(*job, "-o", output, "--resume")[0] == 0
    assert [number for _, number in analyzed(tmp_path)] == list(range(record // 32 * 32, 150))
    cli(*job, "-o", tmp_path / f"whole{suffix}")
    assert_same_rows(output, tmp_path / f"whole{suffix}")


def test_ctrl_c_then_changes_are_refused_and_the_precision_is_kept(job, cli, tiny_model, tmp_path):
    output, source = tmp_path / "out.jsonl", job[1]
    automatic = Extractor(model=tiny_model).precision
    precision = "float32" if automatic == "bfloat16" else "bfloat16"
    status, errors = finish(start(tmp_path, [*job[:-1], precision, "-o", output], at=70, sabotage="interrupt"))
    assert (status, errors) == (130, "Stopped. The finished parts are saved: run the same command with --resume.\n")

    resume = [*job[:-2], "-o", output, "--resume"]
    assert "other settings (top-k)" in cli(*resume, "--top-k", 3)[2]
    assert "other settings (profile)" in cli(*resume, "--heads", "L1H1")[2]
    assert "other settings (precision)" in cli(*resume, "--precision", automatic)[2]
    original = source.read_bytes()
    source.write_bytes(original.replace(b"No149x", b"No149y"))
    assert "input has changed" in cli(*resume)[2]
    source.write_bytes(original)

    assert cli(*resume)[0] == 0
    cli(*job[:-1], precision, "-o", tmp_path / "whole.jsonl")
    assert load(output) == load(tmp_path / "whole.jsonl")


@pytest.mark.parametrize(("room", "suffix"), [(70_000, ".jsonl"), (300_000, ".csv"), (300_000, ".xlsx")])
def test_a_full_disk(job, cli, tmp_path, room, suffix):
    """The smaller room fills while results are saved, and the larger while the output is written."""
    padded = job[1].read_text(encoding="utf-8").replace('{"id"', f'{{"note": "{"x" * 3000}", "id"')
    job[1].write_text(padded, encoding="utf-8")
    output = tmp_path / f"out{suffix}"

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    status, errors = finish(start(tmp_path, [*job, "-o", output], preexec_fn=limit_file_size))
    assert (status, errors.count("\n"), output.exists()) == (2, 1, False), errors
    assert "free space" in errors
    assert cli(*job, "-o", output, "--resume")[0] == 0
    assert list(map(phrase_texts, load(output))) == list(map(phrase_texts, load(tmp_path / "unbroken.jsonl")))


def test_resuming_a_finished_job_does_nothing_but_still_checks(job, cli, tmp_path):
    resume = [*job, "-o", tmp_path / "unbroken.jsonl", "--resume"]
    assert cli(*resume)[0] == 0
    assert analyzed(tmp_path) == []
    assert cli(*resume, "--top-k", 2)[0] == 2
    assert cli(*resume[:-1], "--overwrite", "--top-k", 2)[0] == 0
    assert len(load(tmp_path / "unbroken.jsonl")[0]["keyphrases"]) == 2


def test_a_job_on_standard_input_cannot_be_resumed(job, cli, tmp_path):
    output = tmp_path / "out.jsonl"
    with job[1].open("rb") as source:
        assert finish(start(tmp_path, ["tag", "-", *job[2:], "-o", output], stdin=source))[0] == 0
    assert_same_rows(output, tmp_path / "unbroken.jsonl")
    assert "read standard input" in cli(*job, "-o", output, "--resume")[2]


def test_two_jobs_cannot_share_an_output(job, cli, tmp_path):
    running = State(tmp_path / "out.jsonl.unfinished")
    assert "another job" in cli(*job, "-o", tmp_path / "out.jsonl", "--overwrite")[2]
    assert running.path.exists()
    running.close(remove=True)


def test_workers_survive_the_loss_of_one_by_resuming(job, tmp_path):
    arguments = [*job, "-o", tmp_path / "out.jsonl", "--workers", 2]
    status, errors = finish(start(tmp_path, arguments, at=140))
    assert (status, errors.count("\n")) == (2, 1), errors
    assert "--resume" in errors
    assert finish(start(tmp_path, [*arguments, "--resume"]))[0] == 0
    assert_same_rows(tmp_path / "out.jsonl", tmp_path / "unbroken.jsonl")


def test_workers_end_when_their_parent_is_killed(job, tmp_path):
    process = start(tmp_path, [*job, "-o", tmp_path / "out.jsonl", "--workers", 2], stdout=subprocess.DEVNULL)
    while len(children := psutil.Process(process.pid).children()) < 3:  # two workers and the resource tracker
        assert process.poll() is None
        time.sleep(0.05)
    process.kill()
    finish(process)  # its stderr closes only when the workers have gone too
    # A process closes its files a moment before it is dead.
    _, left = psutil.wait_procs(children, timeout=3)
    assert all(not child.is_running() or child.status() == psutil.STATUS_ZOMBIE for child in left)


def test_version_1_state_resumes(cli, tmp_path):
    """The fixture stands for what users' stopped jobs have left. Never edit it."""
    fixtures = TESTS / "fixtures"
    with closing(sqlite3.connect(tmp_path / "out.jsonl.unfinished")) as database:
        database.executescript((fixtures / "state_v1.sql").read_text(encoding="utf-8"))
    shutil.copy(tmp_path / "out.jsonl.unfinished", tmp_path / "newer.jsonl.unfinished")
    arguments = ["tag", fixtures / "state_v1_input.csv", "--profile", fixtures / "profile_v1_ensemble.json", "--resume"]
    assert cli(*arguments, "-o", tmp_path / "out.jsonl")[0] == 0
    assert list(map(phrase_texts, load(tmp_path / "out.jsonl"))) == [["저장된 결과"], [], ["시장"]]

    with closing(sqlite3.connect(tmp_path / "newer.jsonl.unfinished")) as database, database:
        database.execute("UPDATE job SET header = '{\"format_version\": 99}'")
    assert "newer release" in cli(*arguments, "-o", tmp_path / "newer.jsonl")[2]
