"""Sets a run up to record which of the project's functions each test enters."""

from __future__ import annotations

import ast
import builtins
import io
import linecache
import os
import pathlib
import re
import subprocess
import sys
import tokenize
from functools import lru_cache, partial, wraps
from importlib.machinery import SourceFileLoader

# Bound now, because tests replace such functions with mocks.
from os import fsdecode
from os.path import realpath
from types import CodeType, FunctionType
from typing import Any, Callable

from keepgreen_channel import Channel
from keepgreen_imports import is_installed
from keepgreen_marks import TALLY, mark
from keepgreen_tally import Tally

WHOLE_FILE = "*"
# What libraries ask about the machine or their own version while they are imported.
ASKS_ABOUT_MACHINE = re.compile(r"(^|[/\\])(git|uname|file|ldconfig|lscpu|sysctl)(\.exe)?$")


class Recording:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.tally = Tally(channel)
        setattr(builtins, TALLY, self.tally)
        # Marked bytecode runs nowhere else, so it has a folder of its own.
        sys.pycache_prefix = channel.request["markedBytecode"]
        self.mark_imports()
        self.watch_reads()
        self.watch_processes()

    def begin_test(self) -> None:
        self.tally.begin_test()
        pools = sys.modules.get("multiprocessing.process")
        if pools and pools.active_children():
            self.tally.lose_sight()

    def marked_path(self, path: object, source: bytes) -> str | None:
        """The name under which a module is recorded, if it is. numba compiles bytecode, and would refuse ours."""
        is_safe = sys.pycache_prefix == self.channel.request["markedBytecode"] and b"numba" not in source
        return self.own_path(path) if is_safe else None

    def mark_imports(self) -> None:
        plain = SourceFileLoader.source_to_code

        def source_to_code(loader: SourceFileLoader, source: Any, path: Any, *args: Any, **options: Any) -> CodeType:
            # py_compile asks too, for bytecode that others will run.
            is_import = sys._getframe(1).f_code.co_name == "get_code" and isinstance(source, bytes)
            own = is_import and self.marked_path(path, source)
            if not own:
                return plain(loader, source, path, *args, **options)
            tree = ast.parse(source, path)
            mark(tree, own)
            return plain(loader, tree, path, *args, **options)

        SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign, assignment]

    def watch_reads(self) -> None:
        def on_read(path: object = None, *_: object) -> None:
            own = self.own_path(path, "")
            if own and not own.endswith(".pyc"):
                self.tally.note(f"{own} {WHOLE_FILE}")

        for owner in (builtins, io, tokenize, pathlib.Path):
            watch(owner, "open", on_read)
        watch(io, "open_code", on_read)
        watch(linecache, "getlines", on_read)

    def watch_processes(self) -> None:
        def on_start(argv: object = None, *_: object) -> None:
            program = argv[0] if isinstance(argv, (list, tuple)) and argv else argv
            if not (self.tally.is_sharing() and ASKS_ABOUT_MACHINE.search(str(program))):
                self.tally.lose_sight()

        for name in ("system", "fork", "forkpty"):
            watch(os, name, on_start)
        watch(subprocess.Popen, "__init__", lambda _, *args: on_start(*args))
        # multiprocessing starts its interpreters through these.
        watch(sys.modules.get("_posixsubprocess"), "fork_exec", on_start)
        watch(sys.modules.get("_winapi"), "CreateProcess", lambda _, *args: on_start(*args))

    def own_path(self, path: object, suffix: str = ".py") -> str | None:
        name = fsdecode(path) if isinstance(path, (str, bytes, os.PathLike)) else ""
        if not name or not name.endswith(suffix) or "\0" in name or is_installed(name):
            return None
        return real_path(name) if self.channel.owns(real_path(name)) else None


def watch(owner: object, name: str, hear: Callable[..., None]) -> None:
    """Has `hear` told the positional arguments of each call."""
    real = getattr(owner, name, None)
    if real is None:
        return

    @wraps(real)
    def call(*args: Any, **options: Any) -> Any:
        hear(*args)
        return real(*args, **options)

    # A function that is written in C does not become a method when a class holds it, and nor does a partial.
    setattr(owner, name, call if isinstance(real, FunctionType) else wraps(real)(partial(call)))


@lru_cache(maxsize=None)
def real_path(path: str) -> str:
    return realpath(path)
