"""The line to keepgreen: a request comes in, and events go out as they happen. See request.ts and events.ts."""

from __future__ import annotations

import json
import os
import sys

# Bound now, because tests replace such functions with mocks.
from json import dumps
from os import access, times, write
from typing import Any, Dict

from keepgreen_imports import is_installed, is_within, module_files

REQUEST_VARIABLE = "KEEPGREEN_REQUEST"
WHOLE_SUITE = "*"
END_REQUEST = os.environ.get("KEEPGREEN_END", "")

Json = Dict[str, Any]


class Channel:
    def __init__(self) -> None:
        with open(os.environ[REQUEST_VARIABLE], encoding="utf-8") as file:
            self.request: Json = json.load(file)
        self.root: str = self.request["root"]
        # Before Python 3.8, marked bytecode could not be kept out of the project.
        self.records: bool = "markedBytecode" in self.request and hasattr(sys, "pycache_prefix")
        self._units = None if self.request["units"] is None else set(self.request["units"])
        self._tests = None if self.request["tests"] is None else {tuple(test) for test in self.request["tests"]}
        self._done = {tuple(test) for test in self.request["done"]}
        self._excluded = set(self.request["excluded"])
        # One appending write per event: parallel workers share the file, and a kill loses nothing.
        self._events = os.open(self.request["events"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)

    def send(self, event: str, **fields: object) -> None:
        write(self._events, f"{dumps({'event': event, 'at': times().elapsed, **fields})}\n".encode())

    def send_loaded(self) -> None:
        if self.request["traces"]:
            self.send("loaded", files=module_files())

    def is_asked_to_end(self) -> bool:
        return access(END_REQUEST, os.F_OK)

    def unit_of(self, path: object) -> str:
        return os.path.relpath(os.path.join(self.root, str(path)), self.root).replace(os.sep, "/")

    def excludes(self, unit: str) -> bool:
        return unit in self._excluded

    def wants_unit(self, unit: str) -> bool:
        return not self.excludes(unit) and (self._units is None or unit in self._units)

    def wants_test(self, unit: str, name: str) -> bool:
        named = self._tests is None or (unit, name) in self._tests
        return named and self.wants_unit(unit) and (unit, name) not in self._done

    def owns(self, path: str) -> bool:
        """Whether a file is the project's own code."""
        return is_within(self.request["workspace"], path) and not is_installed(path)
