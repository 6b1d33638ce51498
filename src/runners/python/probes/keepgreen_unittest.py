"""Runs `python -m unittest`, narrowed to the request, and sends one result per test."""

from __future__ import annotations

import inspect
import os
import sys
import unittest
from importlib import import_module
from types import ModuleType
from typing import Any, Iterator

from keepgreen_channel import WHOLE_SUITE, Channel, Json
from keepgreen_failure import describe


def run(channel: Channel) -> int:
    class Result(Reporter):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(channel, *args, **options)

    class Runner(unittest.TextTestRunner):
        resultclass = Result

        def run(self, test: Any) -> Any:
            self.failfast = False
            return super().run(narrow(test, channel))

    args = channel.request["args"] if channel.request["tool"] else default_args()
    sys.argv[:] = ["python -m unittest", *args]
    program = unittest.main(module=None, testLoader=Loader(channel), testRunner=Runner, exit=False)
    return 0 if program.result.wasSuccessful() else 1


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
                    return self.suiteClass()
                self._get_module_from_name(self.module_named(name)[0])
        except unittest.SkipTest:
            return self.suiteClass()
        return super().loadTestsFromName(name, module)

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


class Reporter(unittest.TextTestResult):
    def __init__(self, channel: Channel, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.channel = channel
        self.result: Json = {}

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.result = {"status": "skipped"}
        self.send_start(test)

    def stopTest(self, test: unittest.TestCase) -> None:
        super().stopTest(test)
        if self.result:
            self.send_result(test, self.result)
        self.result = {}

    def addSuccess(self, test: unittest.TestCase) -> None:
        super().addSuccess(test)
        self.result = {"status": "passed"}

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        super().addSkip(test, reason)
        if hasattr(test, "test_case") and self.result.get("status") != "failed":
            # A skipped subtest keeps addSuccess from being called for the rest.
            self.result = {"status": "passed"}

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        super().addUnexpectedSuccess(test)
        self.result = {"status": "failed", "failure": {"message": "unexpected success", "frames": []}}

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.fail(test, err[1])
        super().addFailure(test, err)

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.fail(test, err[1])
        super().addError(test, err)

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.fail(test, err[1])
        super().addSubTest(test, subtest, err)

    def fail(self, test: unittest.TestCase, error: BaseException) -> None:
        failure = describe(error, self.channel)
        if not isinstance(test, unittest.TestCase):
            # A fixture of a class or module, whose id reads "setUpClass (tests.test_cart.Totals)".
            owner = test.id().partition("(")[2].rstrip(")")
            module = sys.modules.get(owner) or sys.modules.get(owner.rpartition(".")[0])
            self.channel.send("fault", unit=self.channel.unit_of(module.__file__) if module else WHOLE_SUITE, failure=failure)
        elif self.result.get("status") != "failed":
            self.result = {"status": "failed", "failure": failure}

    def send_start(self, test: unittest.TestCase) -> None:
        unit, name = identify(test, self.channel)
        code = getattr(inspect.unwrap(getattr(test, test._testMethodName, None)), "__code__", None)
        place = {"file": os.path.join(self.channel.root, unit), "line": None}
        if code and self.channel.owns(code.co_filename):
            place = {"file": code.co_filename, "line": code.co_firstlineno}
        self.channel.send("start", unit=unit, name=name, function=test._testMethodName, **place)

    def send_result(self, test: unittest.TestCase, result: Json) -> None:
        unit, name = identify(test, self.channel)
        self.channel.send("result", unit=unit, name=name, **result)


def narrow(suite: unittest.TestSuite, channel: Channel) -> unittest.TestSuite:
    return unittest.TestSuite(test for test in leaves(suite) if is_real(test) and channel.wants_test(*identify(test, channel)))


def leaves(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from leaves(test) if isinstance(test, unittest.TestSuite) else [test]


def is_real(test: unittest.TestCase) -> bool:
    return type(test).__name__ != "ModuleSkipped"


def identify(test: unittest.TestCase, channel: Channel) -> tuple[str, str]:
    doctest = getattr(test, "_dt_test", None)
    if doctest:
        return channel.unit_of(doctest.filename), doctest.name
    path = getattr(sys.modules.get(type(test).__module__), "__file__", None) or ""
    if not channel.owns(path):
        return WHOLE_SUITE, test.id()
    return channel.unit_of(path), f"{type(test).__qualname__}::{test._testMethodName}"
