"""Python loads this by itself from PYTHONPATH, and so reaches the tests behind make, tox or a script."""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

from keepgreen_databases import use_own_test_databases
from keepgreen_watching import ask_if_watched


def load_hidden_module() -> None:
    """The system or the project may have a sitecustomize of its own."""
    here = os.path.dirname(os.path.abspath(__file__))
    spec = PathFinder.find_spec(__name__, [entry for entry in sys.path if os.path.abspath(entry) != here])
    if spec and spec.loader:
        sys.modules[__name__] = module = module_from_spec(spec)
        spec.loader.exec_module(module)


ask_if_watched()
use_own_test_databases()
load_hidden_module()
