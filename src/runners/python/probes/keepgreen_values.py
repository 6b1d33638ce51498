"""Writes plain values as text. Only exact built-in types are read, so none of the project's code runs."""

from __future__ import annotations

from json.encoder import encode_basestring
from typing import Any

MAX_ITEMS = 100
MAX_LENGTH = 20_000
# Python refuses to print a much longer integer.
MAX_BITS = 4096


class NotPlain(Exception):
    pass


def plain_text(value: object) -> str | None:
    """The whole text of a value, or None if a part of it is not plain or it is large."""
    left = MAX_ITEMS

    def write(part: Any) -> str:
        nonlocal left
        left -= 1
        # Types are compared with `is`, since a metaclass may define `==`.
        kind = type(part)
        if left < 0:
            raise NotPlain
        if part is None or kind is bool or kind is float or (kind is int and part.bit_length() <= MAX_BITS):
            return repr(part)
        if kind is str and len(part) <= MAX_LENGTH:
            # Masks know this spelling of a secret.
            return encode_basestring(part)
        if kind is list:
            return f"[{', '.join(map(write, part))}]"
        if kind is tuple:
            return f"({', '.join(map(write, part))}{',' if len(part) == 1 else ''})"
        if kind is set:
            return "{" + ", ".join(sorted(map(write, part))) + "}" if part else "set()"
        if kind is dict:
            return "{" + ", ".join(f"{write(key)}: {write(item)}" for key, item in part.items()) + "}"
        raise NotPlain

    try:
        text = write(value)
    except NotPlain:
        return None
    return text if len(text) <= MAX_LENGTH else None


def type_name(value: object) -> str:
    """Read past the metaclass, which may have a `__name__` of its own."""
    return str(vars(type)["__name__"].__get__(type(value)))
