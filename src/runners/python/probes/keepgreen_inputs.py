"""All that a process has depended on so far, in a form that a later one can check against the disk."""

from __future__ import annotations

import ast
import hashlib
import os
import re
import sys
from datetime import date, timedelta

# Bound now, or the recording would take our reads for those of the tests.
from io import FileIO
from pathlib import PurePath
from typing import Any

from keepgreen_imports import is_installed, is_within, module_files
from keepgreen_marks import outer_functions_in
from keepgreen_recording import WHOLE_FILE

LOADING = "<module>"
TEST_FILE = re.compile(r"tests?(_.*)?\.py|.*_tests?\.py")
TEST_FUNCTION = re.compile(rb"\bdef test")
REACHES_OUT = {"subprocess.Popen", "os.system", "os.fork", "os.exec", "socket.connect", "os.mkdir", "os.rename"}
PLAIN_VALUES = (str, bytes, int, float, PurePath, date, timedelta)
WRITES = os.O_WRONLY | os.O_RDWR


class Access:
    """An audit hook for what the code does beside running, until `is_watching` is cleared. Imports are known from the modules."""

    def __init__(self) -> None:
        self.is_watching = True
        self.paths: set[str] = set()
        self.databases: set[str] = set()
        self.has_reached_out = False

    def hear(self, event: str, args: tuple[Any, ...]) -> None:
        if not self.is_watching:
            return
        if event == "sqlite3.connect":
            # Nothing else can see one in memory. Wagtail opens one to learn what SQLite can do.
            self.databases |= {str(args[0])} - {":memory:"}
        elif event in ("open", "os.listdir", "os.scandir") or event in REACHES_OUT:
            is_import = sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")
            if is_import or (event == "open" and is_log(str(args[0]))):
                return
            if event in REACHES_OUT or (event == "open" and args[2] & WRITES):
                self.has_reached_out = True
            elif not isinstance(args[0], int):
                self.paths.add(os.path.abspath(os.fsdecode(args[0] or ".")))


def inputs_of(marks: set[str], paths: set[str], workspace: str, since: float) -> list[list[Any]] | None:
    """For each file its name and state and, for a module in the recording's `marks`, what ran and its outline.

    Nothing, if a file has changed since it may have been read.
    """
    entered: dict[str, set[str]] = {}
    for mark in marks:
        path, _, function = mark.rpartition(" ")
        entered.setdefault(path, set()).add(function)
    for path in paths:
        entered.setdefault(path, set()).add(WHOLE_FILE)
    for path in [*module_files(), *filter(is_installed, sys.path)]:
        entered.setdefault(path if is_installed(path) else os.path.realpath(path), {WHOLE_FILE})
    inputs: list[list[Any]] = []
    for path, functions in entered.items():
        if is_log(path) or (functions - {WHOLE_FILE} == {LOADING} and holds_tests(path)):
            continue
        name = os.path.relpath(path, workspace) if is_within(workspace, path) else path
        is_recorded = LOADING in functions and WHOLE_FILE not in functions
        inputs.append([name, state_of(path), *([sorted(functions), outline_of(path, functions)] if is_recorded else [])])
        if os.path.exists(path) and os.stat(path).st_ctime >= since:
            return None
    return inputs


def is_unchanged(one: list[Any], workspace: str) -> bool:
    name, state, *recorded = one
    path = os.path.join(workspace, name)
    return bool(state_of(path) == state or (recorded and outline_of(path, set(recorded[0])) == recorded[1]))


def describe(value: Any) -> str:
    """Of an object only its class, since a repr may hold an address. `isinstance` would wake one that is lazy."""
    kind = type(value)
    if issubclass(kind, dict):
        return describe(list(value.items()))
    if issubclass(kind, (set, frozenset)):
        return repr(sorted(map(describe, value)))
    if issubclass(kind, (list, tuple)):
        return f"[{', '.join(map(describe, value))}]"
    return repr(value) if issubclass(kind, PLAIN_VALUES) else kind.__qualname__


def state_of(path: str) -> str:
    try:
        if is_installed(path):
            return str(os.stat(path).st_ctime_ns)
        if os.path.isdir(path):
            return digest(repr(sorted(set(os.listdir(path)) - {"__pycache__"})).encode())
        # Reading a pipe or a device could wait for ever.
        return digest(read(path)) if os.path.isfile(path) else "none"
    except OSError:
        return "none"


def outline_of(path: str, entered: set[str]) -> str:
    """A digest of the module without the bodies that did not run. What can be seen of them from outside stays."""
    tree = ast.parse(read(path))
    for function in outer_functions_in(tree):
        if function.name not in entered:
            is_generator = any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in ast.walk(function))
            function.body = [ast.Expr(ast.Constant(f"{is_generator} {ast.get_docstring(function)}"))]
    return digest(ast.dump(tree).encode())


def holds_tests(path: str) -> bool:
    """Which of these are loaded differs from run to run anyway."""
    return bool(TEST_FILE.fullmatch(os.path.basename(path)) and TEST_FUNCTION.search(read(path)))


def is_log(path: str) -> bool:
    return path.endswith(".log")


def read(path: str) -> bytes:
    with FileIO(path) as file:
        return file.readall()


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
