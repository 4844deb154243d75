"""ko-samrank tag"""

import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from ko_samrank.batch.job import Job, Summary
from ko_samrank.batch.layout import Layout
from ko_samrank.batch.parts import Runner, in_process
from ko_samrank.cli import models, options
from ko_samrank.cli.tagger import Loaded, load_tagger
from ko_samrank.documents import SupportsExtractMany
from ko_samrank.errors import KoSamrankError, OptionError, check_count
from ko_samrank.extractor import check_list_options
from ko_samrank.formats.atomic import check_outputs
from ko_samrank.formats.fields import Fields
from ko_samrank.formats.reading import Inputs
from ko_samrank.formats.standard_input import is_stream
from ko_samrank.formats.writing import output_format

_RESUME_ADVICE = "The finished parts are saved: run the same command with --resume."


def tag(
    inputs: Annotated[list[str], Argument(help="Files, folders, or - for standard input.")],
    output: Annotated[Path, Option("--output", "-o", help="A .jsonl, .csv, .xlsx or .parquet file.")],
    output_field: Annotated[str, Option(help="The field for the phrases.")] = "keyphrases",
    keep_fields: Annotated[str | None, Option(help="Copy only these fields, such as id,title.")] = None,
    sentences: Annotated[int | None, Option(help="Also write this many key sentences.")] = None,
    sentences_field: Annotated[str, Option(help="The field for the sentences.")] = "sentences",
    resume: Annotated[bool, Option("--resume", help="Go on with a job that was stopped.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Start again, and replace the output.")] = False,
    workers: Annotated[int | None, Option(help="How many processes, or Ray actors, run the model.")] = None,
    ray: Annotated[str | None, Option(help="Run on Ray: local, or a cluster's address.")] = None,
    top_k: options.TopK = 10,
    min_score: options.MinScore = 0.0,
    diversity: options.Diversity = None,
    text_field: options.TextField = None,
    title_field: options.TitleField = None,
    encoding: options.Encoding = None,
    checkpoint: models.Checkpoint = None,
    *,
    setup: options.Setup,
) -> None:
    """Write every record of the input back with its keyphrases."""
    check_list_options(top_k, min_score, diversity)
    if workers is not None:
        check_count("workers", workers)
    if sentences is not None:
        check_count("sentences", sentences)
    kept = None if keep_fields is None else [name.strip() for name in keep_fields.split(",") if name.strip()]
    table_format = output_format(output, marks_absent=checkpoint is not None and not sentences)
    layout = Layout(table_format, output_field, kept, sentences_field if sentences else None)
    if top_k > layout.format.most_phrases:
        raise OptionError(f"A cell of {output} holds {layout.format.most_phrases} phrases: lower --top-k.")
    check_outputs([output], [*map(Path, inputs), *setup.files])
    list_options = {"top_k": top_k, "min_score": min_score, "diversity": diversity}

    with Job(output, layout, resume=resume, overwrite=overwrite, from_stream=any(map(is_stream, inputs))) as job:
        source = Inputs(inputs, Fields(text_field, title_field), encoding, with_labels=False)
        for note in source.notes:
            print(note, file=sys.stderr)
        if setup.precision == "auto":
            setup = replace(setup, precision=job.earlier_settings.get("precision", "auto"))
        load = partial(load_tagger, setup, checkpoint, sentences)
        try:
            summary = job.run(source, partial(_start, load, list_options, workers, ray, setup.device))
        except KeyboardInterrupt:
            print("Stopped.", _RESUME_ADVICE if job.can_resume else "", file=sys.stderr)
            raise
        except KoSamrankError as error:
            if job.can_resume and job.is_under_way:
                raise KoSamrankError(f"{error} {_RESUME_ADVICE}") from error
            raise
    _report(summary, output, layout)


def _start(
    load: Callable[[], Loaded], list_options: Mapping[str, Any], workers: int | None, ray: str | None, device: str
) -> tuple[dict[str, Any], Runner]:
    loaded = load()
    if isinstance(loaded.tagger, SupportsExtractMany):
        loaded.tagger.extract_many([], **list_options)  # it refuses now an option that it has no use for
    settings = {name.replace("_", "-"): value for name, value in list_options.items()} | loaded.settings
    if ray is not None:
        from ko_samrank.integrations.ray_job import on_ray

        return settings, on_ray(loaded.again, list_options, ray, workers, use_gpus=device != "cpu")
    if workers and workers > 1:
        from ko_samrank.batch.workers import in_workers

        return settings, in_workers(loaded.again, list_options, workers)
    return settings, in_process(loaded.tagger, list_options)


def _report(summary: Summary, output: Path, layout: Layout) -> None:
    for error in summary.first_errors:
        print(error, file=sys.stderr)
    failed = f"{summary.failed:,} failed" + (f" (see {layout.error_field})" if summary.failed else "")
    print(
        f"{output} has {summary.records:,} records: {failed}, {summary.without_phrases:,} had no phrases.",
        file=sys.stderr,
    )
    if summary.added_later:
        print(
            f"{summary.added_later:,} records joined the input after the job began, and are left out.", file=sys.stderr
        )
    if summary.failed or summary.added_later:
        raise Exit(1)
