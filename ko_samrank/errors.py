"""Errors that a user can mend."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral, Real


class KoSamrankError(Exception):
    """The base of every error that a user can mend. Its message names the cause and the remedy."""


class OptionError(KoSamrankError, ValueError):
    """An argument or flag has a value that cannot be used."""


class DocumentError(KoSamrankError, ValueError):
    """One document is at fault; others can still be processed."""


def check_choice(option: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise OptionError(f"{option} cannot be {value!r}: use one of {', '.join(choices)}.")


def check_number(option: str, value: object, low: float, high: float) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise OptionError(f"{option} cannot be {value!r}: give a number from {low} to {high}.")


def check_count(option: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise OptionError(f"{option} cannot be {value!r}: give a whole number, 1 or more.")


def first_line(error: BaseException) -> str:
    """A library's error, short enough to quote in a one-line message."""
    lines = str(error).strip().splitlines()
    return lines[0][:240].rstrip(".") if lines else type(error).__name__


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import into advice on what to install."""
    try:
        yield
    except ImportError as error:
        raise KoSamrankError(
            f"{purpose} needs the '{extra}' extra ({first_line(error)}): run pip install 'ko-samrank[{extra}]'."
        ) from error
