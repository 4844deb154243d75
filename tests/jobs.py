"""Running `tag` as a real process, and stopping it at a known point."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from files import load, phrase_texts

from ko_samrank import MecabAnalyzer

TESTS = Path(__file__).parent


class Saboteur:
    """Mecab, which logs each line that it is given and, once, does $SABOTAGE at the line that holds $TRIGGER."""

    name = "saboteur"

    def __init__(self):
        self._mecab = MecabAnalyzer()

    def analyze(self, text):
        folder = Path(os.environ["JOB_FOLDER"])
        with (folder / "analyzed.log").open("a", encoding="utf-8") as log:
            log.write(f"{os.getpid()} {text}\n")
        if os.environ.get("TRIGGER", "\0") in text and not (folder / "sabotaged").exists():
            (folder / "sabotaged").touch()
            if os.environ["SABOTAGE"] == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell has it ignored
            os.killpg(0, signal.SIGINT)
        return self._mecab.analyze(text)


def archive(labelled, count):
    return [{"id": f"{n:05}", "text": f"No{n}x {labelled[n % len(labelled)].text}"} for n in range(count)]


def analyzed(folder):
    """The process and the record of each line analysed since the last call."""
    log = folder / "analyzed.log"
    lines = log.read_text(encoding="utf-8").splitlines() if log.exists() else []
    log.unlink(missing_ok=True)
    return [(int(pid), int(mark[2:-1])) for pid, mark, _ in (line.split(" ", 2) for line in lines)]


def start(folder, arguments, *, at=None, sabotage="kill", **options):
    environment = os.environ | {"JOB_FOLDER": str(folder), "PYTHONPATH": str(TESTS), "SABOTAGE": sabotage}
    if at is not None:
        environment["TRIGGER"] = f"No{at}x"
    command = [sys.executable, "-m", "ko_samrank", *map(str, arguments)]
    return subprocess.Popen(
        command, env=environment, stderr=subprocess.PIPE, text=True, start_new_session=True, **options
    )


def finish(process):
    errors = process.communicate(timeout=300)[1]
    return process.returncode, errors


def assert_same_rows(path, expected_path):
    rows, expected = load(path), load(expected_path)
    assert [row | {"keyphrases": phrase_texts(row)} for row in rows] == [
        row | {"keyphrases": phrase_texts(row)} for row in expected
    ]
    if path.suffix in (".jsonl", ".parquet"):
        scores, expected_scores = ([p["score"] for row in each for p in row["keyphrases"]] for each in (rows, expected))
        assert scores == pytest.approx(expected_scores, abs=1e-4)
