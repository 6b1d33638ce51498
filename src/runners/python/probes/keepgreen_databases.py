"""Gives Django's test databases names of our own, so that no run of ours drops or holds one of the person's."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

CREATION = "django.db.backends.base.creation"
# PostgreSQL cuts a name at 63 bytes, and Django numbers the copies for parallel workers.
MAX_NAME_LENGTH = 58


def use_own_test_databases() -> None:
    after_import(CREATION, rename_test_databases)


def after_import(name: str, act: Callable[[ModuleType], None]) -> None:
    """Importing Django ahead of the project would change the order of its imports."""
    if name in sys.modules:
        act(sys.modules[name])
        return

    class Finder:
        def find_spec(self, fullname: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
            if fullname != name:
                return None
            sys.meta_path.remove(self)
            later = (finder.find_spec(name, path) for finder in sys.meta_path)
            spec = next(filter(None, later), None)
            if spec and spec.loader:
                spec.loader = Loader(spec, act)  # type: ignore[assignment]
            return spec

    sys.meta_path.insert(0, Finder())


class Loader:
    def __init__(self, spec: ModuleSpec, act: Callable[[ModuleType], None]) -> None:
        self.spec = spec
        self.loader: Any = spec.loader
        self.act = act

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self.spec.loader = self.loader
        self.loader.exec_module(module)
        self.act(module)


def rename_test_databases(module: ModuleType) -> None:
    base = module.BaseDatabaseCreation
    if hasattr(base, "keepgreen_renames"):
        return
    base.keepgreen_renames = True
    create, clone, destroy = base.create_test_db, base.clone_test_db, base.destroy_test_db

    # Ours is never kept: nobody would renew its tables when a model changes.
    def afresh(creation: Any, options: dict[str, Any]) -> dict[str, Any]:
        is_ours = creation.connection.vendor != "oracle"
        return {**options, "keepdb": not is_ours, **({"autoclobber": True} if "autoclobber" in options else {})}

    def create_test_db(self: Any, *args: Any, **options: Any) -> Any:
        # Oracle's is a user and a tablespace, which are used as they are and never dropped.
        if self.connection.vendor != "oracle":
            self.connection.settings_dict["TEST"]["NAME"] = own_name(self)
        return create(self, *args, **afresh(self, options))

    def destroy_test_db(self: Any, *args: Any, **options: Any) -> Any:
        return destroy(self, *args[:2], **afresh(self, options))

    base.create_test_db = create_test_db
    base.clone_test_db = lambda self, *args, **options: clone(self, *args, **afresh(self, options))
    base.destroy_test_db = destroy_test_db


def own_name(creation: Any) -> str | None:
    suffix = os.environ.get("KEEPGREEN_DATABASE_SUFFIX", "keepgreen")
    given: str | None = creation.connection.settings_dict["TEST"]["NAME"]
    name = str(creation._get_test_db_name())
    if suffix in name:
        return name
    if creation.connection.vendor != "sqlite":
        # Workers of pytest-xdist differ in the end of the name.
        room = MAX_NAME_LENGTH - len(suffix) - 1
        return f"{name if len(name) <= room else name[: room - 8] + name[-8:]}_{suffix}"
    if creation.is_in_memory_db(name):
        return given
    import tempfile

    return os.path.join(tempfile.gettempdir(), f"{suffix}_{os.path.basename(name)}")
