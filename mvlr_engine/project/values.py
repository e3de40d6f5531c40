"""Python's values to JSON's, and back."""

import json
from typing import Any


def encoded(value: Any) -> bytes:
    """Letters stay letters, where escapes would treble their size. Arrays become lists."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=lambda array: array.tolist())
    return text.encode(errors="backslashreplace")  # a lone surrogate comes out as JSON's own escape for it


def tuples(value: Any) -> Any:
    return tuple(map(tuples, value)) if isinstance(value, list) else value
