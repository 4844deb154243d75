"""Connecting to Ray, or starting one that stays on this machine."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

from ko_samrank.errors import KoSamrankError, first_line, needs_extra

_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}


@contextmanager
def ray_session(address: str) -> Iterator[Any]:
    """Gives the `ray` module, connected."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address == "local":
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on every system, this means "listen on loopback only"
    with needs_extra("ray", "--ray"):
        import ray.data
    try:
        if address == "local":
            _start_local(ray)
        else:
            ray.init(address, **_QUIET)
    except (OSError, RuntimeError, ValueError) as error:
        raise KoSamrankError(
            f"Ray at {address!r} cannot be used ({first_line(error)}): give local, or a running cluster's address."
        ) from error
    try:
        yield ray
    finally:
        ray.shutdown()


def _start_local(ray: Any) -> None:
    # With the dashboard and usage statistics both off, Ray still starts a process that asks cloud metadata addresses
    # who the host is, and reports "disabled" to its makers. Nothing here needs that process, and no option omits it.
    with mock.patch("ray._private.node.Node.start_api_server"):
        ray.init("local", include_dashboard=False, _node_ip_address="127.0.0.1", **_QUIET)
