"""Notes the arguments and results of the changed functions. It uses a trace function, so that no code is changed."""

from __future__ import annotations

from inspect import CO_ASYNC_GENERATOR, CO_GENERATOR, CO_VARARGS, CO_VARKEYWORDS
from opcode import opname

# Bound now, because tests replace such functions with mocks.
from os.path import normpath
from sys import gettrace, settrace
from types import FrameType
from typing import Any

from keepgreen_channel import Channel, Json
from keepgreen_values import plain_text, type_name

# Tracing slows all code down, so it ends after this many calls of any function in one process.
MAX_TRACED = 300_000
MAX_CALLS_PER_TEST = 200


class Observer:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.functions = {(function["path"], function["name"]) for function in channel.request["observed"]}
        self.names = {name for _, name in self.functions}
        self.left = MAX_TRACED
        self.begun = 0
        self.calls: list[Json] = []
        self.tracer = self.on_call

    def begin_test(self) -> None:
        self.begun, self.calls = 0, []
        # A debugger or a coverage tool keeps its place.
        if self.functions and self.left > 0 and gettrace() is None:
            settrace(self.tracer)

    def end_test(self, unit: str, name: str) -> None:
        if gettrace() is self.tracer:
            settrace(None)
        if self.calls:
            self.channel.send("calls", unit=unit, name=name, calls=self.calls)

    def on_call(self, frame: FrameType, _event: str, _arg: object) -> Any:
        self.left -= 1
        if self.left < 0:
            settrace(None)
        elif frame.f_code.co_name in self.names:
            try:
                # A coroutine comes here each time that it goes on.
                return frame.f_trace or self.follow(frame)
            except Exception:  # noqa: BLE001
                # It would be raised in the test.
                self.left = 0
        return None

    def follow(self, frame: FrameType) -> Any:
        code = frame.f_code
        path = normpath(code.co_filename)
        # What a generator returns is not the result of its call.
        if (path, code.co_name) not in self.functions or code.co_flags & (CO_GENERATOR | CO_ASYNC_GENERATOR):
            return None
        calls = self.calls
        call = {"position": self.begun, **describe_call(frame, path)} if self.begun < MAX_CALLS_PER_TEST else None
        self.begun += 1

        def on_event(frame: FrameType, event: str, value: object) -> Any:
            try:
                # The event is also sent for an exception, and for a coroutine that waits.
                if call and event == "return" and opname[code.co_code[frame.f_lasti]].startswith("RETURN_"):
                    result = plain_text(value)
                    if result is not None:
                        calls.append({**call, "result": result})
            except Exception:  # noqa: BLE001
                self.left = 0
            return on_event

        frame.f_trace_lines = False
        return on_event


def describe_call(frame: FrameType, path: str) -> Json:
    code, variables = frame.f_code, frame.f_locals
    names = iter(code.co_varnames)
    given = [("", variables[next(names)]) for _ in range(code.co_argcount)]
    by_name = [(f"{name}=", variables[name]) for name in [next(names) for _ in range(code.co_kwonlyargcount)]]
    if code.co_flags & CO_VARARGS:
        given += [("", value) for value in variables[next(names)]]
    if code.co_flags & CO_VARKEYWORDS:
        # A key may be of a subclass that formats itself.
        by_name += [(str.__add__(name, "="), value) for name, value in variables[next(names)].items()]
    # Before Python 3.11, only the receiver tells methods of one name apart.
    receiver = type_name(given.pop(0)[1]) if code.co_argcount and code.co_varnames[0] in ("self", "cls") else ""
    name = getattr(code, "co_qualname", code.co_name)
    args = [(label, value, plain_text(value)) for label, value in given + by_name]
    return {
        "id": f"{path} {name} {receiver}",
        "name": name.rpartition("<locals>.")[2],
        "args": [label + (text or f"<{type_name(value)}>") for label, value, text in args],
        "hasPlainArgs": all(text for _, _, text in args),
    }
