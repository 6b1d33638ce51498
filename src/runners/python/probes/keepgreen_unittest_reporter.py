"""Sends one result per unittest case, subtests included."""

from __future__ import annotations

import inspect
import os
import sys
import unittest
from typing import Any

from keepgreen_channel import WHOLE_SUITE, Channel, Json
from keepgreen_failure import describe


def identify(test: unittest.TestCase) -> tuple[str, str]:
    is_method = test.id().endswith(f".{test._testMethodName}")
    name = f"{type(test).__qualname__}::{test._testMethodName}" if is_method else test.id()
    return vars(test).get("keepgreen_unit", WHOLE_SUITE), name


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
            unit, name = identify(test)
            self.channel.send("result", unit=unit, name=name, **self.result)
        self.result = {}
        if self.channel.is_asked_to_end():
            self.stop()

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
            unit = self.channel.unit_of(module.__file__) if module else WHOLE_SUITE
            self.channel.send("fault", unit=unit if self.channel.wants_unit(unit) else WHOLE_SUITE, failure=failure)
        elif self.result.get("status") != "failed":
            self.result = {"status": "failed", "failure": failure}

    def send_start(self, test: unittest.TestCase) -> None:
        unit, name = identify(test)
        code = getattr(inspect.unwrap(getattr(test, test._testMethodName)), "__code__", None)
        place: Json = {"file": os.path.join(self.channel.root, unit), "line": None}
        if code and self.channel.owns(code.co_filename):
            place = {"file": code.co_filename, "line": code.co_firstlineno}
        self.channel.send("start", unit=unit, name=name, function=test._testMethodName, **place)
