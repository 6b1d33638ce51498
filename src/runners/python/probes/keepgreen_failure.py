"""Turns an exception into one line and the project's frames."""

from __future__ import annotations

import os
import re
import sys
import traceback
from typing import Any, Iterator

from keepgreen_channel import Channel, Json

MESSAGE_LENGTH = 240
VALUE_LENGTH = 60
LEAD_LENGTH = 20
MAX_FRAMES = 100
COLOUR = re.compile(r"\x1b\[[\d;]*m")


def describe(error: BaseException, channel: Channel, compared: tuple[object, object] | None = None) -> Json:
    """`compared` holds both sides of the last `==` that an assert found false."""
    while hasattr(error, "exceptions") and type(error).__name__.endswith("ExceptionGroup"):
        error = error.exceptions[0]
    frames = [frame for frame in frames_of(error, channel.root) if channel.owns(frame["file"])]
    del frames[MAX_FRAMES:-MAX_FRAMES]
    try:
        message = message_of(error, compared)
    except Exception:
        # The project's own __str__, __repr__ or __eq__ may be what is broken.
        message = type(error).__name__
    return {"message": one_line(message.replace(os.path.join(channel.root, ""), "")), "frames": frames}


def one_line(text: str) -> str:
    line = " ".join(COLOUR.sub("", text[: MESSAGE_LENGTH * 10]).split())
    return line if len(line) <= MESSAGE_LENGTH else f"{line[: MESSAGE_LENGTH - 3]}..."


def frames_of(error: BaseException, root: str) -> Iterator[Json]:
    places = [
        (frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno, "<module>"))
    for file, line, function in places:
        if line and not file.startswith("<"):
            yield {"file": os.path.normpath(os.path.join(root, file)), "line": line, "function": function}


def message_of(error: BaseException, compared: tuple[object, object] | None) -> str:
    doctest = sys.modules.get("doctest")
    if doctest and isinstance(error, doctest.DocTestFailure):
        got, want = contrast(error.got.strip(), error.example.want.strip())
        return f"{error.example.source.strip()}: expected {want or 'nothing'}, got {got or 'nothing'}"
    if isinstance(error, AssertionError):
        return assertion_of(error, compared)
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def assertion_of(error: AssertionError, compared: tuple[object, object] | None) -> str:
    lines = COLOUR.sub("", str(error)).strip().splitlines()
    if not lines:
        return f"AssertionError: {traceback.extract_tb(error.__traceback__)[-1].line}"
    claim = next((index for index, line in enumerate(lines) if line.startswith("assert ")), None)
    if claim is None:
        # unittest puts both values in its first line and a diff below; other libraries spread them out.
        return lines[0] if " != " in lines[0] else " ".join(lines)
    shown = lines[claim]
    if "[+ received]" in shown:
        # syrupy shows the values of a snapshot only in the diff below.
        return " ".join([shown, *(line for line in lines[claim + 1 :] if line.lstrip().startswith(("+", "-")))])
    if compared and " == " in shown and "..." in shown:
        shown = "assert {} == {}".format(*contrast(*map(repr, differing_parts(*compared))))
    return f"{shown} ({' '.join(lines[:claim])})" if claim else shown


def differing_parts(left: Any, right: Any) -> tuple[object, object]:
    """Equal dicts and sets may print in different orders, so what they share is dropped first."""
    if isinstance(left, dict) and isinstance(right, dict):
        shared = {key for key in left if key in right and left[key] == right[key]}
        return {k: v for k, v in left.items() if k not in shared}, {k: v for k, v in right.items() if k not in shared}
    if isinstance(left, (set, frozenset)) and isinstance(right, (set, frozenset)):
        return left - right, right - left
    return left, right


def contrast(left: str, right: str) -> tuple[str, str]:
    """Cuts two long texts to the place where they first differ."""
    if max(len(left), len(right)) <= VALUE_LENGTH:
        return left, right
    start = max(0, len(os.path.commonprefix([left, right])) - LEAD_LENGTH)
    end = start + VALUE_LENGTH

    def cut(text: str) -> str:
        return f"{'...' if start else ''}{text[start:end]}{'...' if len(text) > end else ''}"

    return cut(left), cut(right)
