"""The installed modules that a whole run loads before its first test. A server can import them ahead: see shortcuts.ts."""

from __future__ import annotations

import importlib
import json
import os
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ExtensionFileLoader, PathFinder, SourceFileLoader
from types import FrameType, ModuleType

from keepgreen_channel import Channel
from keepgreen_imports import is_installed

# Fewer are not worth a second server.
LEAST_MODULES = 30
# The first edit may have to wait for the server.
LIMIT_SECONDS = 3

# The variables that were read while modules were imported ahead: who read which, and what it held.
reads: set[tuple[str, str, str | None]] = set()


class Refused(BaseException):
    """No library's `except Exception` may take it for a missing module."""


class Libraries:
    """The list in the suite's cache."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.path: str = channel.request["libraries"]
        self.earlier = set(sys.modules)

    def preload(self) -> bool:
        """Whether all went well. If not, the list is shorter now, and this process is of no further use."""
        seen, refused = self.read()
        wanted = [name for name in seen if name not in refused]
        deadline = time.process_time() + LIMIT_SECONDS
        failed: list[str] = []
        with only_importing(set(wanted)), noting_reads():
            for index, name in enumerate(wanted):
                if time.process_time() < deadline and not try_import(name):
                    failed.append(name)
                if leaves_threads():
                    failed += wanted[index:]
                    break
        if failed:
            self.write(seen, [*refused, *failed])
        return not failed

    def before_tests(self) -> None:
        """A whole run makes the list. Any other checks that the project has set no variable too late."""
        if self.channel.request["units"] is None:
            seen = [name for name, module in list(sys.modules.items()) if name not in self.earlier and is_plain(module)]
            if len(seen) >= LEAST_MODULES and set(seen) != set(self.read()[0]):
                self.write(seen, [])
        misled = [reader for reader, variable, value in reads if os.environ.get(variable) != value]
        if misled:
            seen, refused = self.read()
            self.write(seen, [*refused, *misled])
            self.channel.send("misled")

    def read(self) -> tuple[list[str], list[str]]:
        with suppress(FileNotFoundError), open(self.path, encoding="utf-8") as file:
            seen, refused = json.load(file)
            return seen, refused
        return [], []

    def write(self, seen: list[str], refused: list[str]) -> None:
        draft = f"{self.path}.{os.getpid()}"
        with open(draft, "w", encoding="utf-8") as file:
            json.dump([seen, refused], file)
        os.replace(draft, self.path)


def after_fork() -> None:
    """Python seeds its own generator anew in a child. numpy's would repeat itself in every run."""
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()


def is_plain(module: object) -> bool:
    """Not the project's, and not one of a plugin, which pytest has to compile itself."""
    # Asking a lazy module for an attribute would load it.
    spec = object.__getattribute__(module, "__dict__").get("__spec__") if type(module) is ModuleType else None
    return bool(spec and isinstance(spec.loader, (SourceFileLoader, ExtensionFileLoader)) and is_installed(spec.origin))


def try_import(name: str) -> bool:
    """The project may turn a warning into an error, so a module that gives one is left to each run."""
    with warnings.catch_warnings(record=True) as given:
        warnings.simplefilter("always")
        try:
            importlib.import_module(name)
        except (Exception, SystemExit, Refused):  # noqa: BLE001
            return False
    return not given


def leaves_threads() -> bool:
    """A child would wait for them in vain. Those of numpy's BLAS end by themselves at a fork."""
    if len(os.listdir("/proc/self/task")) == 1:
        return False
    child = os.fork()
    if child == 0:
        os._exit(0)
    os.waitpid(child, 0)
    return len(os.listdir("/proc/self/task")) > 1


@contextmanager
def only_importing(names: set[str]) -> Iterator[None]:
    class Guard:
        def find_spec(self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> None:
            spec = PathFinder.find_spec(name, path)
            if spec and spec.origin and not (name in names and is_installed(spec.origin)):
                raise Refused(name)

    guard = Guard()
    sys.meta_path.insert(sys.meta_path.index(PathFinder), guard)
    try:
        yield
    finally:
        sys.meta_path.remove(guard)


@contextmanager
def noting_reads() -> Iterator[None]:
    environment = type(os.environ)
    real = environment.__getitem__

    def read(self: os._Environ[str], variable: str) -> str:
        value = None
        try:
            value = real(self, variable)
            return value
        finally:
            # Ours differ in each run, and some modules copy all variables.
            if isinstance(variable, str) and not variable.startswith("KEEPGREEN_"):
                reads.add((importing(sys._getframe()), variable, value))

    environment.__getitem__ = read  # type: ignore[method-assign]
    try:
        yield
    finally:
        environment.__getitem__ = real  # type: ignore[method-assign]


def importing(frame: FrameType) -> str:
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return str(frame.f_globals.get("__name__"))
