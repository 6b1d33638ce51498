"""Runs `python -m unittest`, narrowed to the request, and sends one result per test."""

from __future__ import annotations

import os
import sys
import unittest
from importlib import import_module
from types import ModuleType
from typing import Any, Iterator

from keepgreen_channel import WHOLE_SUITE, Channel
from keepgreen_failure import describe
from keepgreen_libraries import Libraries
from keepgreen_observing import Observer
from keepgreen_recording import Recording
from keepgreen_unittest_reporter import Reporter, identify


def run(channel: Channel) -> int:
    args = channel.request["args"] if channel.request["tool"] else default_args()
    sys.argv[:] = ["python -m unittest", *args]
    program = unittest.main(module=None, testLoader=Loader(channel), testRunner=runner_class(channel), exit=False)
    return 0 if program.result.wasSuccessful() else 1


def runner_class(channel: Channel) -> type[unittest.TextTestRunner]:
    """Call it before any of the project's code is imported."""
    libraries = Libraries(channel)
    recording = Recording(channel) if channel.records else None
    observer = Observer(channel)

    class Result(Reporter):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(channel, *args, **options)

        def startTest(self, test: unittest.TestCase) -> None:
            super().startTest(test)
            if recording:
                recording.begin_test()
            observer.begin_test()

        def stopTest(self, test: unittest.TestCase) -> None:
            observer.end_test(*identify(test))
            if recording:
                recording.tally.end_test(*identify(test))
            super().stopTest(test)

    class Runner(unittest.TextTestRunner):
        def run(self, test: Any) -> Any:
            libraries.before_tests()
            self.resultclass = Result
            self.failfast = channel.request["stopsEarly"]
            result = super().run(narrow(test, channel))
            if recording:
                recording.tally.tell_shared()
            return result

    return Runner


def default_args() -> list[str]:
    """Discovery enters packages only, so a plain folder of tests has to be named."""
    for folder in ("tests", "test"):
        if os.path.isdir(folder) and not os.path.exists(os.path.join(folder, "__init__.py")):
            return ["discover", "-s", folder]
    return ["discover"]


class Loader(unittest.TestLoader):
    """Imports wanted files only, and reports one that does not load as a fault instead of a made-up test."""

    def __init__(self, channel: Channel) -> None:
        super().__init__()
        self.channel = channel

    def _match_path(self, path: str, full_path: str, pattern: str) -> bool:
        matches = super()._match_path(path, full_path, pattern)
        return matches and self.channel.wants_unit(self.channel.unit_of(full_path))

    def _get_module_from_name(self, name: str) -> ModuleType:
        try:
            return import_module(name)
        except unittest.SkipTest:
            raise
        except (Exception, SystemExit) as error:
            self.report(error, name)
            raise unittest.SkipTest(f"{name} does not load") from error

    def loadTestsFromName(self, name: str, module: ModuleType | None = None) -> unittest.TestSuite:
        unit = self.unit_named(name)
        try:
            if module is None and unit != WHOLE_SUITE:
                if not self.channel.wants_unit(unit):
                    return unittest.TestSuite()
                self._get_module_from_name(self.module_named(name)[0])
        except unittest.SkipTest:
            return unittest.TestSuite()
        return claim(super().loadTestsFromName(name, module), unit)

    def loadTestsFromModule(self, module: ModuleType, *args: Any, **options: Any) -> unittest.TestSuite:
        path = getattr(module, "__file__", None)
        unit = self.channel.unit_of(path) if path else WHOLE_SUITE
        return claim(super().loadTestsFromModule(module, *args, **options), unit)

    def report(self, error: BaseException, name: str) -> None:
        if isinstance(error, ModuleNotFoundError) and error.name == "pytest":
            self.channel.send("missing")
        self.channel.send("fault", unit=self.unit_named(name), failure=describe(error, self.channel))

    def unit_named(self, name: str) -> str:
        path = self.module_named(name)[1]
        return self.channel.unit_of(path) if path else WHOLE_SUITE

    def module_named(self, name: str) -> tuple[str, str | None]:
        """The module that a dotted name starts with, and its file, found without importing it."""
        parts = name.split(".")
        for count in range(len(parts), 0, -1):
            for folder in sys.path:
                path = f"{os.path.join(folder, *parts[:count])}.py"
                if os.path.isfile(path):
                    return ".".join(parts[:count]), path
        return name, None


def narrow(suite: unittest.TestSuite, channel: Channel) -> unittest.TestSuite:
    real = [test for test in leaves(suite) if type(test).__name__ != "ModuleSkipped"]
    return unittest.TestSuite(test for test in real if channel.wants_test(*identify(test)))


def leaves(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from leaves(test) if isinstance(test, unittest.TestSuite) else [test]


def claim(suite: unittest.TestSuite, unit: str) -> unittest.TestSuite:
    """A test belongs to the file that it was loaded from, wherever its class is written."""
    for test in leaves(suite):
        vars(test).setdefault("keepgreen_unit", unit)
    return suite
