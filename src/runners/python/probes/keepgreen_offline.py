"""Runs a Django script, such as manage.py, for which every database is out of reach."""

from __future__ import annotations

import os
import runpy
import sys
from types import ModuleType

from keepgreen_databases import after_import


def refuse_connections(module: ModuleType) -> None:
    def connect(_wrapper: object) -> None:
        raise sys.modules["django.db.utils"].OperationalError("keepgreen lets this check open no database")

    module.BaseDatabaseWrapper.connect = connect


after_import("django.db.backends.base.base", refuse_connections)
del sys.argv[0]
sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
runpy.run_path(sys.argv[0], run_name="__main__")
