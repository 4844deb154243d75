"""What a job has done so far, kept beside its output (docs/batch.md gives the format).

SQLite makes each part's save all or nothing, whether the process is killed or the disk fills.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ko_samrank.batch.parts import Tagged
from ko_samrank.errors import KoSamrankError

# Version 2 added sentences to a result. One of version 1 reads as having none.
FORMAT_VERSION = 2


def check_version(path: Path, header: Mapping[str, Any]) -> None:
    if header["format_version"] > FORMAT_VERSION:
        raise KoSamrankError(f"{path} was written by a newer release: upgrade ko-samrank, or pass --overwrite.")


class State:
    """Holds the file's lock from opening to closing, so that two jobs cannot share an output."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._errors():
            self._database = sqlite3.connect(path, timeout=0)
            try:
                self._database.executescript(
                    "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;"
                    "CREATE TABLE IF NOT EXISTS job (header TEXT NOT NULL);"
                    "CREATE TABLE IF NOT EXISTS parts (number INTEGER PRIMARY KEY, results TEXT NOT NULL); COMMIT;"
                )
            except sqlite3.Error:
                self._database.close()
                raise

    def header(self) -> dict[str, Any] | None:
        """None when no job has begun here."""
        with self._errors():
            row = self._database.execute("SELECT header FROM job").fetchone()
        return json.loads(row[0]) if row else None

    def begin(self, header: Mapping[str, Any]) -> None:
        with self._errors(), self._database:
            self._database.execute("DELETE FROM parts")
            self._database.execute("DELETE FROM job")
            self._database.execute("INSERT INTO job VALUES (?)", [json.dumps(header)])

    def save(self, number: int, results: list[Tagged]) -> None:
        with self._errors(), self._database:
            self._database.execute("INSERT OR REPLACE INTO parts VALUES (?, ?)", [number, json.dumps(results)])

    def finished_parts(self) -> set[int]:
        with self._errors():
            return {number for (number,) in self._database.execute("SELECT number FROM parts")}

    def results(self, number: int) -> list[Tagged]:
        with self._errors():
            row = self._database.execute("SELECT results FROM parts WHERE number = ?", [number]).fetchone()
        return [Tagged(*result) for result in json.loads(row[0])] if row else []

    def close(self, *, remove: bool) -> None:
        self._database.close()
        if remove:
            self.path.unlink(missing_ok=True)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                remedy = "another job is writing this output; wait for it, or stop it"
            elif error.sqlite_errorname.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
                remedy = "delete it, and start the job again"
            else:
                remedy = "check the folder and its free space"
            raise KoSamrankError(f"{self.path} cannot be used ({error}): {remedy}.") from error
