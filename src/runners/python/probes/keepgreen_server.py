"""Keeps pytest and its plugins imported, and forks for each run. No module of the project is ever loaded here."""

from __future__ import annotations

import gc
import importlib
import json
import os
import signal
import sys
import threading
from typing import Any, Iterator, NoReturn

from keepgreen_channel import Channel
from keepgreen_imports import is_installed, module_files
from keepgreen_libraries import Libraries, after_fork

# See probe.ts.
EXIT_MARK = "\0keepgreen-exit "
KILLED_BY_SIGNAL = 128
# How much to import ahead. A level that turns out to load project code gives way to the one below.
NOTHING, PYTEST, PLUGINS = range(3)


def serve(channel: Channel, with_pytest: bool) -> None:
    """Returns only in a child, which is to run the request that its environment names."""
    level = int(sys.argv[2]) if sys.argv[2:] else PLUGINS if with_pytest else NOTHING
    os.dup2(1, 2)
    if not preload(level, channel.request["args"]) and level > NOTHING:
        restart(str(level - 1))
    lists = [channel.request["libraries"]] if channel.request["preloadsLibraries"] else []
    if lists and not with_pytest:
        # The list leaves out what our own modules import, and a library that needs one of those would be refused.
        importlib.import_module("keepgreen_django" if channel.request["tool"] == "django" else "keepgreen_unittest")
    if lists and not Libraries(channel).preload():
        restart(str(level))
    loaded = fingerprint(lists)
    # Otherwise each child's collector walks, and so copies, all that was imported.
    gc.freeze()
    while True:
        child = os.fork()
        if child == 0:
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            importlib.invalidate_caches()
            after_fork()
            return
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        status = os.waitpid(child, 0)[1]
        signal.signal(signal.SIGINT, on_interrupt)
        print(f"{EXIT_MARK}{os.WEXITSTATUS(status) if os.WIFEXITED(status) else KILLED_BY_SIGNAL}", flush=True)
        order = sys.stdin.readline()
        if not order:
            sys.exit(0)
        os.environ.update(json.loads(order))
        os.chdir(os.environ["PWD"])
        if fingerprint(lists) != loaded:
            restart()


def preload(level: int, args: list[str]) -> bool:
    """Whether it left this process safe to fork, and free of the project's code."""
    try:
        if level >= PYTEST:
            importlib.import_module("keepgreen_pytest")
            importlib.import_module("pdb")
        if level >= PLUGINS:
            preload_plugins(args)
    except (Exception, SystemExit):
        return False
    return threading.active_count() == 1 and all(map(is_installed, module_files()))


def preload_plugins(args: list[str]) -> None:
    """pytest picks and imports the plugins itself, and is stopped before it reads any conftest.py."""
    import pytest

    class Loaded(Exception):
        pass

    class Brake:
        @pytest.hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_load_initial_conftests(self) -> Iterator[Any]:
            raise Loaded
            yield

    try:
        pytest.main(list(args), plugins=[Brake()])
    except Loaded:
        return
    raise RuntimeError("pytest refused its configuration")


def fingerprint(lists: list[str]) -> list[object]:
    """Changes when a package is installed, removed or edited, or when a file of the project hides a loaded module."""
    folders = [entry for entry in sys.path if os.path.isdir(entry)]
    names = {name.partition(".")[0] for folder in folders if not is_installed(folder) for name in os.listdir(folder)}
    return [names & sys.modules.keys(), *map(stamp, [*filter(is_installed, folders), *module_files(), *lists])]


def stamp(path: str) -> int | None:
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return None


def restart(*level: str) -> NoReturn:
    main = os.path.join(os.path.dirname(__file__), "keepgreen_main.py")
    os.execv(sys.executable, [sys.executable, main, "--serve", *level])
