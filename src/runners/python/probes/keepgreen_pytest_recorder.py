"""The pytest plugin that tells the recording which test is running. xdist's workers go without it."""

from __future__ import annotations

import ast
from typing import Any, Generator

import pytest
from _pytest.assertion import rewrite
from keepgreen_marks import mark
from keepgreen_pytest_reporter import identify
from keepgreen_recording import Recording

Wrapper = Generator[None, Any, None]


class Recorder:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.tally = recording.tally
        self.mark_rewritten_modules()

    def mark_rewritten_modules(self) -> None:
        """pytest compiles test files itself, and other files may use their helpers."""
        rewrite_asserts = rewrite.rewrite_asserts

        def rewrite_and_mark(tree: ast.Module, source: bytes, path: object = None, *args: Any, **options: Any) -> None:
            rewrite_asserts(tree, source, path, *args, **options)
            own = self.recording.marked_path(path, source)
            if own:
                mark(tree, own)

        rewrite.rewrite_asserts = rewrite_and_mark

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        self.recording.begin_test()
        yield
        self.tally.end_test(*identify(item, self.tally.channel))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        if fixturedef.scope == "function":
            yield
        else:
            with self.tally.sharing:
                yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self) -> Wrapper:
        self.tally.tell_shared()
        yield
