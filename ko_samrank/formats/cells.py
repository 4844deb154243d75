"""Values of any input format, in the terms of an output format that lacks their type."""

import base64
import datetime
import json
from typing import Any


def json_default(value: Any) -> str:
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=json_default)


def as_cell_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return as_json(value) if isinstance(value, bool | list | tuple | dict) else json_default(value)
