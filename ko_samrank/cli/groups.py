"""Flags that come as a group: a command's dataclass parameter stands for one flag a field."""

import dataclasses
import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Typer has no such thing, so it is shown a signature with the fields spread out."""
    parameters = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {
        each.name: each.annotation for each in parameters if dataclasses.is_dataclass(each.annotation)
    }
    flags = [
        flag.replace(kind=flag.KEYWORD_ONLY)
        for each in parameters
        for flag in (inspect.signature(each.annotation).parameters.values() if each.name in groups else [each])
    ]

    @wraps(command)
    def run(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field: values.pop(field) for field in inspect.signature(group).parameters})
        command(**values)

    run.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
    run.__annotations__ = {flag.name: flag.annotation for flag in flags}
    return run
