"""The pytest plugin that tells the tracer which test is running. xdist's workers go without it."""

from __future__ import annotations

from typing import Any, Generator

import pytest
from keepgreen_pytest_reporter import identify
from keepgreen_tracer import Tracer

Wrapper = Generator[None, Any, None]


class Recorder:
    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        self.tracer.begin()
        yield
        self.tracer.end(*identify(item, self.tracer.channel))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Wrapper:
        if fixturedef.scope == "function":
            self.tracer.adopt(request.instance)
            yield
        else:
            with self.tracer.sharing():
                yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_call(self, item: Any) -> Wrapper:
        self.tracer.adopt(getattr(item, "instance", None))
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_teardown(self) -> Wrapper:
        # A wider fixture ends with whichever test comes last.
        with self.tracer.sharing():
            yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self) -> Wrapper:
        self.tracer.stop()
        yield
