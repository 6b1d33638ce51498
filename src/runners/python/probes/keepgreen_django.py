"""Runs `manage.py test` or `runtests.py` as it stands. Django takes its loader and runner from unittest, and gets ours."""

from __future__ import annotations

import os
import runpy
import sys
import unittest
from types import ModuleType
from typing import Any

from keepgreen_channel import WHOLE_SUITE, Channel
from keepgreen_databases import after_import, use_own_test_databases
from keepgreen_failure import describe
from keepgreen_migrated import reuse_migrated_database
from keepgreen_unittest import Loader, leaves, runner_class


def run(channel: Channel) -> int:
    script, *args = channel.request["args"]
    runs: list[object] = []

    class Runner(runner_class(channel)):  # type: ignore[misc]
        def run(self, test: Any) -> Any:
            runs.append(test)
            return super().run(test)

    loader = Loader(channel)
    vars(unittest).update(TextTestRunner=Runner, defaultTestLoader=loader)
    # A server that imported it ahead has given it unittest's own.
    if "django.test.runner" in sys.modules:
        discover = sys.modules["django.test.runner"].DiscoverRunner
        discover.test_runner, discover.test_loader = Runner, loader
    # The runner takes the tests one by one, so the databases of parallel workers would be made in vain.
    os.environ["DJANGO_TEST_PROCESSES"] = "1"
    use_own_test_databases()
    reuse_migrated_database(channel)
    if channel.request["units"] is not None:
        after_import("django.test.runner", cover_plain_tests)
    sys.argv[:] = [script, *args]
    sys.path.insert(0, os.path.dirname(os.path.abspath(script)))
    try:
        runpy.run_path(script, run_name="__main__")
        has_failed = False
    except SystemExit as ending:
        has_failed = bool(ending.code)
    except Exception as error:  # noqa: BLE001
        channel.send("fault", unit=WHOLE_SUITE, failure=describe(error, channel))
        return 1
    if not runs and not has_failed:
        raise RuntimeError("the tests did not go through unittest's runner")
    return int(has_failed)


def cover_plain_tests(module: ModuleType) -> None:
    """Django makes a test database only if one of its own test classes runs. Picked alone, a plain test would get the real one."""
    find = module.DiscoverRunner.get_databases

    def get_databases(self: Any, suite: Any) -> Any:
        found = find(self, suite)
        if all(hasattr(test, "databases") or type(test).__name__ == "ModuleSkipped" for test in leaves(suite)):
            return found
        if module.connections["default"].vendor == "unknown":
            return found
        return {"default": False, **found} if isinstance(found, dict) else {"default", *found}

    module.DiscoverRunner.get_databases = get_databases
