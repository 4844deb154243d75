"""The job: tag what is not yet tagged, then join the results with the input to make the output."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

from ko_samrank.batch.layout import InputDigest, Layout, Survey, survey
from ko_samrank.batch.parts import Part, Runner, Tagged, document_or_fault
from ko_samrank.batch.state import FORMAT_VERSION, State, check_version
from ko_samrank.errors import KoSamrankError, OptionError
from ko_samrank.formats.atomic import replacing, write_text
from ko_samrank.formats.reading import Inputs
from ko_samrank.formats.records import Record, Table
from ko_samrank.progress import progress_bar

T = TypeVar("T")

_PART_RECORDS = 32
_ERRORS_SHOWN = 5


@dataclass
class Summary:
    records: int = 0
    failed: int = 0
    without_phrases: int = 0
    added_later: int = 0
    first_errors: list[str] = field(default_factory=list)

    def add(self, tagged: Tagged) -> None:
        self.records += 1
        self.failed += bool(tagged.error)
        self.without_phrases += not (tagged.error or tagged.phrases)
        if tagged.error and len(self.first_errors) < _ERRORS_SHOWN:
            self.first_errors.append(tagged.error)


class Job:
    """A context manager: entering takes the output's lock, and finds what an earlier run left."""

    def __init__(self, output: Path, layout: Layout, *, resume: bool, overwrite: bool, from_stream: bool) -> None:
        if resume and overwrite:
            raise OptionError("Give --resume or --overwrite, not both.")
        if resume and from_stream:
            raise OptionError(
                "A job on standard input cannot be resumed: save the input to a file, or use --overwrite."
            )
        self._output, self._layout = output, layout
        self._resume, self._overwrite, self._from_stream = resume, overwrite, from_stream
        self._receipt = output.with_name(f".{output.name}.finished")
        self._earlier: dict[str, Any] | None = None
        self._keeps_state = False
        self.is_under_way = False

    def __enter__(self) -> Self:
        self._state = State(self._output.with_name(f"{self._output.name}.unfinished"))
        try:
            self._keeps_state = True
            unfinished = self._state.header()
            self._keeps_state = unfinished is not None
            self._earlier = None if self._overwrite else self._find_earlier(unfinished)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._state.close(remove=not self._keeps_state)

    @property
    def earlier_settings(self) -> Mapping[str, Any]:
        return self._earlier["settings"] if self._earlier else {}

    @property
    def can_resume(self) -> bool:
        return self._keeps_state and not self._from_stream

    def _find_earlier(self, unfinished: dict[str, Any] | None) -> dict[str, Any] | None:
        if not unfinished and not self._output.exists():
            return None
        if not self._resume:
            found = f"{self._state.path} holds an unfinished job" if unfinished else f"{self._output} exists"
            raise KoSamrankError(f"{found}: pass --resume to go on with it, or --overwrite to start again.")
        earlier = unfinished or self._read_receipt()
        check_version(self._state.path if unfinished else self._receipt, earlier)
        if earlier["from_stream"]:
            raise KoSamrankError("The earlier job read standard input, so it cannot be resumed: pass --overwrite.")
        return earlier

    def _read_receipt(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, KeyError, TypeError):
            receipt: dict[str, Any] = json.loads(self._receipt.read_text(encoding="utf-8"))
            if receipt["output_bytes"] == self._output.stat().st_size:
                return receipt
        raise KoSamrankError(
            f"{self._output} is not as a job left it, so there is nothing to resume: pass --overwrite."
        )

    def run(self, inputs: Inputs, start: Callable[[], tuple[Mapping[str, Any], Runner]]) -> Summary:
        """`start` loads the model, once the input is known to be usable. Its settings are all that decides a result."""
        found = survey(inputs, self._layout)
        if self._earlier and self._earlier["input"] != found.digest:
            raise KoSamrankError("The input has changed since the job began: restore it, or pass --overwrite.")
        settings, runner = start()
        layout = {"output-field": self._layout.output_field, "keep-fields": self._layout.keep_fields}
        layout["sentences-field"] = self._layout.sentences_field
        settings = json.loads(json.dumps({**settings, **layout}))
        header = self._earlier or {
            "format_version": FORMAT_VERSION,
            "input": found.digest,
            "from_stream": self._from_stream,
            "part_records": _PART_RECORDS,
            "settings": settings,
        }
        earlier = header["settings"]
        if changed := [name for name in earlier | settings if settings.get(name) != earlier.get(name)]:
            raise KoSamrankError(
                f"The job began with other settings ({', '.join(changed)}): use the same, or pass --overwrite."
            )
        if "summary" in header:
            return Summary(**header["summary"])
        if not self._earlier:
            self._state.begin(header)
            self._keeps_state = True

        self.is_under_way = True
        self._tag(inputs, runner, header["part_records"], found.records)
        summary = self._write(inputs, header, found)
        receipt = {"summary": vars(summary), "output_bytes": self._output.stat().st_size}
        write_text(self._receipt, json.dumps(header | receipt))
        self._keeps_state = False
        return summary

    def _tag(self, inputs: Inputs, runner: Runner, size: int, total: int) -> None:
        finished = self._state.finished_parts()
        done = sum(min(size, total - number * size) for number in finished)
        if done == total:
            return
        parts = (
            Part(number, [document_or_fault(*item)[0] for item in items])
            for number, items in _in_parts(islice(inputs.records(), total), size)
            if number not in finished
        )
        with progress_bar("Tagging", total, done=done) as advance:
            for number, results in runner(parts):
                self._state.save(number, results)
                advance(len(results))

    def _write(self, inputs: Inputs, header: Mapping[str, Any], found: Survey) -> Summary:
        summary = Summary()

        def rows() -> Iterator[Record]:
            nonlocal summary
            summary, digest = Summary(), InputDigest()  # a writer may go through the rows more than once
            records = inputs.records()
            for number, items in _in_parts(islice(records, found.records), header["part_records"]):
                for (record, fields), saved in zip(items, self._state.results(number), strict=False):
                    digest.add(record, fields)
                    error = document_or_fault(record, fields)[1] or (saved.error and f"{record.place}: {saved.error}")
                    tagged = saved._replace(error=error)
                    summary.add(tagged)
                    yield self._layout.row(record, tagged)
            if str(digest) != header["input"]:
                self._keeps_state = False  # there is no telling which results belong to which version
                raise KoSamrankError("The input changed while the job ran: run it again on a file that stays as it is.")
            summary.added_later = sum(1 for _ in records)

        table = Table(str(self._output), found.columns, rows, self._layout.stated_types(inputs))
        with replacing(self._output, scratch=self._output.with_name(f"{self._output.name}.unfinished-rows")) as path:
            self._layout.format.write(path, table)
        return summary


def _in_parts(records: Iterator[T], size: int) -> Iterator[tuple[int, list[T]]]:
    return enumerate(iter(lambda: list(islice(records, size)), []))
