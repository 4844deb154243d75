"""Thin commands over the API. Results go to stdout, and messages to stderr."""

import io
import os
import sys

import typer

from ko_samrank.cli import evaluate, explain, extract, search, summarize, tag, train
from ko_samrank.cli.groups import with_flag_groups
from ko_samrank.errors import KoSamrankError

app = typer.Typer(
    help="Keyphrases of Korean and multilingual documents, from a pretrained model's self-attention.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (extract.extract, tag.tag, search.search, evaluate.evaluate, explain.explain, summarize.summarize):
    app.command()(with_flag_groups(command))
app.add_typer(train.app, name="train")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe gets UTF-8 whatever the locale, which on Korean Windows is CP949.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    """The exit status: 0 when all is done, 1 when some records failed, 2 when nothing could be done."""
    try:
        return app(arguments or ["--help"], prog_name="ko-samrank", standalone_mode=False) or 0
    except KoSamrankError as error:
        message = str(error)
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        message = (
            f"{error.format_message().rstrip('.')}. See {context.command_path if context else 'ko-samrank'} --help."
        )
    except BrokenPipeError:  # the reader, such as head, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    print("Error:", " ".join(message.split("\n")), file=sys.stderr)
    return 2
