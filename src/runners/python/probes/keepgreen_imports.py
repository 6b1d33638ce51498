"""Decides where the tests' imports come from."""

from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType

PROBES = os.path.dirname(os.path.abspath(__file__))
PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
STANDARD_LIBRARY = os.path.dirname(os.__file__)


def is_installed(path: str) -> bool:
    """Whether a file belongs to Python, to an installed package or to us, and so not to the project."""
    return is_within(STANDARD_LIBRARY, path) or is_within(PROBES, path) or is_package_file(path)


def is_package_file(path: str) -> bool:
    return not PACKAGE_FOLDERS.isdisjoint(path.split(os.sep))


def is_within(folder: str, path: str) -> bool:
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


def module_files() -> list[str]:
    modules = [module for module in list(sys.modules.values()) if issubclass(type(module), ModuleType)]
    # Asking a lazy module for an attribute would load it.
    files = [object.__getattribute__(module, "__dict__").get("__file__") for module in modules]
    return [file for file in files if isinstance(file, str)]


def reuse_installed_bytecode() -> None:
    """PYTHONPYCACHEPREFIX keeps bytecode out of the project, but also hides the __pycache__ of every package."""
    read = SourceFileLoader.get_data

    def get_data(self: SourceFileLoader, path: str) -> bytes:
        try:
            return read(self, path)
        except FileNotFoundError:
            if not (str(path).endswith(".pyc") and is_installed(self.path)):
                raise
            return read(self, os.path.join(os.path.dirname(self.path), "__pycache__", os.path.basename(path)))

    SourceFileLoader.get_data = get_data  # type: ignore[method-assign, assignment]


def prefer_project(root: str, import_roots: list[str]) -> None:
    """Sets the path as `python -m` does, and puts the code on disk before any installed copy of it."""
    path = [entry for entry in sys.path if entry != PROBES]
    moved = moved_editables(root, path)
    packages = next((index for index, entry in enumerate(path) if is_package_file(entry)), len(path))
    sys.path[:] = [root, *path[:packages], *moved, *import_roots, *path[packages:], PROBES]
    if moved:
        # The programs that tests start must see the copy as well.
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), *moved]))


def moved_editables(root: str, path: list[str]) -> list[str]:
    """In a copy of a project that borrows the original's environment: the copies of its editable installs."""
    environment = os.path.realpath(sys.prefix)
    original, name = os.path.split(environment)
    copy = root
    while os.path.realpath(os.path.join(copy, name)) != environment and copy != os.path.dirname(copy):
        copy = os.path.dirname(copy)
    if not os.path.islink(os.path.join(copy, name)):
        return []
    editables = [entry for entry in path if is_within(original, entry) and not is_within(environment, entry)]
    moved = [os.path.normpath(os.path.join(copy, os.path.relpath(entry, original))) for entry in editables]
    return [entry for entry in moved if os.path.isdir(entry)]
