"""The pytest plugin that sends one result per test, from the process that runs it."""

from __future__ import annotations

import os
import sys
from os import times
from typing import Any, Generator

import pytest
from keepgreen_channel import WHOLE_SUITE, Channel, Json
from keepgreen_failure import describe, one_line

Wrapper = Generator[None, Any, None]

# pytest parses the source of every frame to print a traceback, which takes longer than most tests do.
FULL_TRACEBACKS = 3


def identify(item: Any, channel: Channel) -> tuple[str, str]:
    """A test's unit and name. Its node id will not do: that depends on the rootdir and on xdist's groups."""
    chain = item.listchain()
    start = max((index for index, node in enumerate(chain) if isinstance(node, pytest.File)), default=0) + 1
    name = "::".join(node.name for node in chain[start:] if node.name != "()") or item.name
    return channel.unit_of(path_of(item)), name.replace(os.path.join(channel.root, ""), "")


class Reporter:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.reports: list[Any] = []
        self.compared: tuple[object, object] | None = None
        self.ended_test: BaseException | None = None
        self.failures = 0

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        unit, name = identify(item, self.channel)
        self.channel.send("start", unit=unit, name=name, **self.locate(item))
        self.reports = []
        outcome = yield
        result = result_of(self.reports)
        if outcome.excinfo:
            self.ended_test = outcome.excinfo[1]
            result = {"status": "failed", "failure": describe(outcome.excinfo[1], self.channel)}
        self.channel.send("result", unit=unit, name=name, **result)
        if result["status"] == "failed" and self.channel.request["stopsEarly"]:
            item.session.shouldfail = "stopping at the first failure"
        if self.channel.is_asked_to_end():
            item.session.shouldstop = "asked to end"

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> Wrapper:
        started = times().elapsed
        yield
        if os.path.isfile(path_of(collector)):
            self.channel.send("collected", unit=self.channel.unit_of(path_of(collector)), since=started)

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self.compared = (left, right) if op == "==" else None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Wrapper:
        report = (yield).get_result()
        if report.failed and call.excinfo:
            # Kept on the report, it outlives the copies that subtests and forking plugins make.
            report.keepgreen_failure = self.explain(call.excinfo.value, item)
            self.failures += 1
            if self.failures == FULL_TRACEBACKS and getattr(item.config.option, "tbstyle", "no") != "no":
                item.config.option.tbstyle = "native"
        self.compared = None

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.reports.append(report)

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if not isinstance(node, pytest.Collector):
            return
        error, path = call.excinfo.value, path_of(node)
        if type(error).__name__ in ("CollectError", "ConftestImportFailure"):
            error = error.__cause__ or error
        unit = self.channel.unit_of(path) if os.path.isfile(path) else WHOLE_SUITE
        self.channel.send("fault", unit=unit, failure=describe(error, self.channel))

    def pytest_internalerror(self, excinfo: Any) -> None:
        self.channel.send("fault", unit=WHOLE_SUITE, failure=describe(excinfo.value, self.channel))

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        # pytest.exit() may give any exit code. Inside a test, it has failed that test already.
        if isinstance(excinfo.value, pytest.exit.Exception) and excinfo.value is not self.ended_test:
            self.channel.send("fault", unit=WHOLE_SUITE, failure=describe(excinfo.value, self.channel))

    def pytest_sessionfinish(self, session: Any) -> None:
        if hasattr(session.config, "workerinput"):
            self.channel.send_loaded()

    def locate(self, item: Any) -> Json:
        path, line, _ = item.reportinfo()
        if not self.channel.owns(str(path)):
            path, line = path_of(item), None
        line = line + 1 if line is not None and line >= 0 else None
        return {"file": str(path), "line": line, "function": getattr(item, "originalname", None) or item.name}

    def explain(self, error: BaseException, item: Any) -> Json:
        if type(error).__name__ == "FixtureLookupError":
            return {"message": f"fixture {getattr(error, 'argname', None)!r} not found", "frames": []}
        if type(error).__name__ == "MultipleDoctestFailures":
            error = error.failures[0]  # type: ignore[attr-defined]
        doctest = sys.modules.get("doctest")
        if not (doctest and isinstance(error, (doctest.DocTestFailure, doctest.UnexpectedException))):
            return describe(error, self.channel, self.compared)
        failure = describe(getattr(error, "exc_info", (None, error))[1], self.channel)
        if error.test.lineno is not None:
            line = error.test.lineno + error.example.lineno + 1
            failure["frames"].insert(0, {"file": path_of(item), "line": line, "function": item.name})
        return failure


def result_of(reports: list[Any]) -> Json:
    """A test has a report for its setup, its call, its teardown and each subtest. Expected failures are skips."""
    for report in reports:
        if report.failed:
            failure = getattr(report, "keepgreen_failure", None)
            return {"status": "failed", "failure": failure or {"message": one_line(report.longreprtext), "frames": []}}
    passed = any(report.passed and report.when == "call" and not hasattr(report, "context") for report in reports)
    return {"status": "passed" if passed else "skipped"}


def path_of(node: Any) -> str:
    return str(getattr(node, "path", None) or node.fspath)
