"""The pytest plugin that narrows a run to the request. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import os
import sys
from typing import Any, Generator

import pytest
from keepgreen_channel import WHOLE_SUITE, Channel
from keepgreen_databases import use_own_test_databases
from keepgreen_failure import describe
from keepgreen_libraries import Libraries
from keepgreen_migrated import reuse_migrated_database
from keepgreen_observing import Observer
from keepgreen_pytest_recorder import Recorder
from keepgreen_pytest_reporter import Reporter, identify
from keepgreen_recording import Recording

Wrapper = Generator[None, Any, None]

# Options of pytest and its plugins that would stop early, wait for a person or write to the project.
OVERRIDES = {
    "continue_on_collection_errors": True,
    "maxfail": 0,
    "stepwise": False,
    "stepwise_skip": False,
    "looponfail": False,
    "usepdb": False,
    "trace": False,
    "color": "no",
    "testmon": False,
    "reuse_db": False,
    "xmlpath": None,
    "htmlpath": None,
    "json_report": False,
    "report_log": None,
    "update_snapshots": False,
    "warn_unused_snapshots": True,
    "snapshot_update": False,
    "force_regen": False,
    "regen_all": False,
    "inline_snapshot": "disable",
}
WITHOUT_WORKERS = {"numprocesses": 0, "dist": "no", "tx": []}


def run(channel: Channel) -> int:
    # Named with -p, the plugin is loaded in xdist's workers too. An empty cache leaves --last-failed nothing to skip.
    cache_dir = os.path.join(channel.request["scratch"], "pytest")
    sys.argv[:] = ["pytest", "-p", __name__, "-o", f"cache_dir={cache_dir}", *channel.request["args"]]
    reuse_migrated_database(channel)
    return int(pytest.main(plugins=[Recorder(Recording(channel))] if channel.records else []))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: Any) -> Wrapper:
    # Coverage costs time, writes files and fails a partial run. pytest-cov starts in this very hook.
    early_config.known_args_namespace.no_cov = True
    early_config.pluginmanager.register(LibraryWatch(Libraries(Channel())))
    outcome = yield
    if outcome.excinfo:
        channel, error = Channel(), outcome.excinfo[1]
        channel.send("fault", unit=WHOLE_SUITE, failure=describe(error.__cause__ or error, channel))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: Any) -> Wrapper:
    channel = Channel()
    use_own_test_databases()
    for option, value in {**OVERRIDES, **({} if channel.request["parallel"] else WITHOUT_WORKERS)}.items():
        if hasattr(config.option, option):
            setattr(config.option, option, value)
    if hasattr(config.option, "log_file") and (config.option.log_file or config.getini("log_file")):
        config.option.log_file = os.path.join(channel.request["scratch"], "pytest.log")
    config.pluginmanager.register(Narrower(channel))
    config.pluginmanager.register(Reporter(channel))
    if channel.request["observed"]:
        config.pluginmanager.register(CallWatch(Observer(channel)))
    yield


class LibraryWatch:
    def __init__(self, libraries: Libraries) -> None:
        self.libraries = libraries

    def pytest_collection_finish(self) -> None:
        self.libraries.before_tests()


class CallWatch:
    def __init__(self, observer: Observer) -> None:
        self.observer = observer

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: Any) -> Wrapper:
        test = identify(item, self.observer.channel)
        self.observer.begin_test()
        yield
        self.observer.end_test(*test)


class Narrower:
    """It only ever takes away from what the project's own command collects."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self, session: Any) -> Wrapper:
        # pytest never asks whether to ignore a path that it was given by name.
        session.config.args = [arg for arg in session.config.args if not self.ignores(arg.partition("::")[0])]
        yield

    if int(pytest.__version__.partition(".")[0]) >= 7:

        @pytest.hookimpl(tryfirst=True)
        def pytest_ignore_collect(self, collection_path: object) -> bool | None:
            return self.ignores(str(collection_path)) or None

    else:

        @pytest.hookimpl(tryfirst=True)
        def pytest_ignore_collect(self, path: object) -> bool | None:  # type: ignore[misc]
            return self.ignores(str(path)) or None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Wrapper:
        yield
        items[:] = [item for item in items if self.channel.wants_test(*identify(item, self.channel))]

    def ignores(self, path: str) -> bool:
        unit = self.channel.unit_of(path)
        if not os.path.isfile(path):
            # Other folders are entered even with no wanted test: their conftest.py may deselect tests anywhere.
            return self.channel.excludes(unit) or self.channel.excludes(f"{unit}/conftest.py")
        # Before pytest 8, a package is collected through its __init__.py.
        return self.channel.excludes(unit) if unit.endswith("__init__.py") else not self.channel.wants_unit(unit)
