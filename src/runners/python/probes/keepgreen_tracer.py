"""Records which of the project's functions each test enters. See coverage/record.ts."""

from __future__ import annotations

import os
import re
import sys
import threading
from contextlib import contextmanager
from functools import lru_cache

# Bound now, because tests replace such functions with mocks.
from os import times
from os.path import basename, realpath
from types import CodeType, FrameType
from typing import Any, Callable, Iterator, Optional

from keepgreen_channel import Channel
from keepgreen_stores import stores_of

WHOLE_FILE = "*"
CONSTRUCTORS = ("__init__", "__post_init__")
STARTS = {"subprocess.Popen", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.system"}
ESCAPES = {"socket.connect", "socket.sendto", "sys.settrace", *STARTS}
# What libraries ask about the machine or their own version while they are imported.
ASKS_ABOUT_MACHINE = re.compile(r"(^|[/\\])(git|uname|file|ldconfig|lscpu|sysctl)(\.exe)?$")
PROCESS_POOLS = re.compile(r"[/\\](multiprocessing[/\\]|futures[/\\]process\.py)")
LOADERS = re.compile(r"importlib|[/\\]_pytest[/\\]|[/\\]keepgreen_|[/\\]tokenize\.py")

Handler = Optional[Callable[[FrameType], Any]]


class Tracer:
    """What runs outside any test, or fills something that outlives one, may serve every test, and is `shared`."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.is_on = False
        self.deadline = times().elapsed + channel.request["traceMs"] / 1000
        self.handlers: dict[int, Handler] = {}
        # Keeps each id in `handlers` from being used again.
        self.codes: list[CodeType] = []
        self.shared: set[str] = set()
        self.told: set[str] = set()
        self.entered: set[str] = set()
        self.is_opaque = False
        # The reasons why what runs now is shared: frames, blocks, and being between two tests.
        self.lasting: set[object] = {self}
        # The objects that this test made, which no later test can have from it.
        self.own: set[int] = set()

    def start(self) -> None:
        if self.channel.request["traceMs"] > 0 and sys.gettrace() is None:
            sys.addaudithook(self.audit)
            self.install(self.on_call)

    def stop(self) -> None:
        if self.is_on:
            self.tell_shared()
            self.install(None)

    def begin(self) -> None:
        if sys.gettrace() != self.on_call or times().elapsed > self.deadline:
            self.stop()
        self.entered, self.own, self.is_opaque = set(), set(), False
        self.lasting.discard(self)

    def end(self, unit: str, name: str) -> None:
        self.lasting.add(self)
        if not self.is_on:
            return
        self.tell_shared()
        is_opaque = self.is_opaque or sys.gettrace() != self.on_call
        self.channel.send("trace", unit=unit, name=name, functions=sorted(self.entered), opaque=is_opaque)
        if sys.gettrace() is None:
            # Python drops a tracer that meets the recursion limit.
            self.lasting = {self}
            self.install(self.on_call)

    def adopt(self, instance: object) -> None:
        if instance is not None and not self.lasting:
            self.own.add(id(instance))

    @contextmanager
    def sharing(self) -> Iterator[None]:
        reason = object()
        self.lasting.add(reason)
        try:
            yield
        finally:
            self.lasting.discard(reason)

    def install(self, on_call: Any) -> None:
        self.is_on = False
        threading.settrace(on_call)
        if sys.gettrace() in (None, self.on_call):
            sys.settrace(on_call)
        self.is_on = on_call is not None

    def tell_shared(self) -> None:
        fresh = self.shared.copy() - self.told
        self.told |= fresh
        if fresh:
            self.channel.send("shared", functions=sorted(fresh))

    def on_call(self, frame: FrameType, event: str, arg: object) -> Any:
        try:
            handler = self.handlers[id(frame.f_code)]
        except KeyError:
            self.codes.append(frame.f_code)
            handler = self.handlers[id(frame.f_code)] = self.handler_of(frame.f_code)
        return handler and handler(frame)

    def handler_of(self, code: CodeType) -> Handler:
        path, name = code.co_filename, code.co_name
        key = self.key_of(path, name)
        if key:
            return self.function_handler(code, key)
        if PROCESS_POOLS.search(path):
            return lambda frame: self.escape(starts=name == "_launch")
        if name == "<module>" and not path.startswith("<"):
            return self.share_below
        if name in CONSTRUCTORS:
            return self.on_construct
        return {
            ("linecache.py", "getlines"): lambda frame: self.note(frame.f_locals.get("filename"), WHOLE_FILE),
            ("functools.py", "decorating_function"): self.on_memoize,
        }.get((basename(path), name))

    def function_handler(self, code: CodeType, key: str) -> Handler:
        name = code.co_name
        stores: set[str] | None = set() if name.startswith(("<", "test")) else None

        def enter(frame: FrameType) -> Any:
            nonlocal stores
            self.entered.add(key)
            if self.lasting:
                return self.shared.add(key)
            if stores is None:
                stores = stores_of(code)
            if name in CONSTRUCTORS:
                self.on_construct(frame)
            if name == "<module>" or (stores and not self.owns_all(stores, frame.f_locals)):
                return self.share_below(frame)
            return None

        return enter

    def owns_all(self, names: set[str], variables: dict[str, Any]) -> bool:
        return all(name in variables and id(variables[name]) in self.own for name in names)

    def on_construct(self, frame: FrameType) -> None:
        if not self.lasting and frame.f_code.co_argcount > 0:
            self.adopt(frame.f_locals.get(frame.f_code.co_varnames[0]))

    def on_memoize(self, frame: FrameType) -> None:
        """`lru_cache` need not be written above the function that it wraps."""
        code = getattr(frame.f_locals.get("user_function"), "__code__", None)
        if code:
            self.codes.append(code)
            self.handlers[id(code)] = self.share_below

    def share_below(self, frame: FrameType) -> Any:
        self.lasting.add(frame)
        self.note(frame.f_code.co_filename, frame.f_code.co_name)
        frame.f_trace_lines = False
        return self.on_event

    def on_event(self, frame: FrameType, event: str, arg: object) -> Any:
        if event == "return":
            self.lasting.discard(frame)
        return self.on_event

    def audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and self.is_on:
            caller = sys._getframe().f_back
            if caller and not LOADERS.search(caller.f_code.co_filename):
                self.note(args[0], WHOLE_FILE)
        elif event in ESCAPES and self.is_on and not (event in STARTS and self.lasting and asks_about_machine(args)):
            self.escape(starts=event in STARTS)

    def escape(self, starts: bool) -> None:
        """Code runs where we cannot see it. If every later test may depend on it, none of them is recorded."""
        self.is_opaque = True
        if starts and self.lasting:
            self.stop()

    def note(self, path: object, name: str) -> None:
        key = isinstance(path, (str, bytes, os.PathLike)) and self.key_of(os.fsdecode(path), name)
        if key:
            self.entered.add(key)
            if self.lasting:
                self.shared.add(key)

    def key_of(self, path: str, name: str) -> str | None:
        real = real_path(path) if path.endswith(".py") and "\0" not in path else ""
        return f"{real} {name}" if self.channel.owns(real) else None


@lru_cache(maxsize=None)
def real_path(path: str) -> str:
    return realpath(path)


def asks_about_machine(args: tuple[Any, ...]) -> bool:
    return bool(args and isinstance(args[0], str) and ASKS_ABOUT_MACHINE.search(args[0]))
