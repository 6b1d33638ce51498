"""Spares a Django run its migrations, by loading what they made of the test database last time: see shortcuts.ts.

Django still makes and drops the database, imports each migration, and sends its signals.
"""

from __future__ import annotations

import builtins
import json
import os
import sys
import time
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any

from keepgreen_channel import Channel
from keepgreen_databases import CREATION, after_import
from keepgreen_dumps import can_dump, dump, load
from keepgreen_inputs import Access, describe, digest, inputs_of, is_unchanged, read
from keepgreen_marks import TALLY

# A migration may store the time.
MAX_AGE_SECONDS = 3600


def reuse_migrated_database(channel: Channel) -> None:
    began = time.time()
    calls: list[object] = []

    def wrap_creation(module: ModuleType) -> None:
        create = module.BaseDatabaseCreation.create_test_db

        def create_test_db(creation: Any, *args: Any, **options: Any) -> Any:
            # Any later call comes from a test. And a migration of one database can write to another.
            calls.append(creation)
            if len(calls) > 1 or len(module.settings.DATABASES) > 1 or not can_dump(creation.connection):
                return create(creation, *args, **options)
            with Migrating(channel, creation.connection, began):
                return create(creation, *args, **options)

        module.BaseDatabaseCreation.create_test_db = create_test_db

    if channel.records or channel.request["loadsDatabase"]:
        after_import(CREATION, wrap_creation)


class Migrating:
    """While it is entered, it stands in for the first `migrate` of Django's executor."""

    def __init__(self, channel: Channel, connection: Any, began: float) -> None:
        self.channel, self.connection, self.began = channel, connection, began
        self.path: str = channel.request["database"]
        self.workspace: str = channel.request["workspace"]
        self.scratch: str = channel.request["scratch"]
        self.executor_class = import_module("django.db.migrations.executor").MigrationExecutor
        self.real = self.executor_class.migrate
        # Only a recorded run knows which functions the result depends on.
        self.tally: Any = getattr(builtins, TALLY, None)
        self.access = Access()

    def __enter__(self) -> None:
        if self.tally:
            sys.addaudithook(self.access.hear)
        self.executor_class.migrate = lambda executor, *args, **options: self.migrate(executor, *args, **options)

    def __exit__(self, *_error: object) -> None:
        self.executor_class.migrate = self.real
        self.access.is_watching = False

    def migrate(self, executor: Any, *args: Any, **options: Any) -> Any:
        self.executor_class.migrate = self.real
        self.access.is_watching = False
        key, saved, is_loaded = "", None, False
        # Whatever goes wrong here, the migrations can still run.
        with suppress(Exception):
            key = self.key_of(options["plan"]) if options["plan"] and not options.get("fake") else ""
            saved = self.read(key)
            if saved and self.channel.request["loadsDatabase"]:
                load(self.connection, saved[1], self.scratch)
                is_loaded = True
        if saved and is_loaded:
            return self.take_as_migrated(executor, saved[0])
        earlier = self.marks()
        self.access.is_watching = True
        state = self.real(executor, *args, **options)
        self.access.is_watching = False
        if key and self.tally and not saved:
            with suppress(Exception):
                self.save(key, self.marks() - earlier)
        return state

    def take_as_migrated(self, executor: Any, entered: list[str]) -> Any:
        self.channel.send("restored")
        # The tests depend on what the migrations entered, as if they had run.
        for mark in entered if self.tally else []:
            self.tally.note(os.path.join(self.workspace, mark))
        executor.loader.build_graph()
        return self.real(executor, [], plan=[])

    def marks(self) -> set[str]:
        return {mark for sink in (self.tally.shared, *self.tally.sinks) for mark in sink} if self.tally else set()

    def key_of(self, plan: list[tuple[Any, bool]]) -> str:
        """What the migrations start from. Apps without migrations have their tables by now."""
        module = sys.modules.get(os.environ.get("DJANGO_SETTINGS_MODULE", ""))
        settings = vars(module or sys.modules["django.conf"].settings._wrapped)
        facts = [
            self.channel.request["environment"],
            self.channel.request["args"],
            [(migration.app_label, migration.name) for migration, _ in plan],
            {name: value for name, value in settings.items() if name.isupper()},
        ]
        return digest(describe(facts).replace(self.workspace, "").encode() + dump(self.connection, self.scratch))

    def read(self, key: str) -> tuple[list[str], bytes] | None:
        """What the saved migrations entered and made, if nothing that they depend on has changed."""
        if not os.path.exists(self.path):
            return None
        head, _, content = read(self.path).partition(b"\n")
        saved = json.loads(head)
        is_current = saved["key"] == key and 0 <= self.began - saved["began"] < MAX_AGE_SECONDS
        if is_current and all(is_unchanged(one, self.workspace) for one in saved["inputs"]):
            return saved["entered"], content
        return None

    def save(self, key: str, entered: set[str]) -> None:
        # Loading would not repeat what the migrations did elsewhere, nor notice that it has changed there.
        if self.access.has_reached_out or self.access.databases - {str(self.connection.settings_dict["NAME"])}:
            return
        inputs = inputs_of(self.marks(), self.access.paths, self.workspace, self.began)
        if inputs is None:
            return
        relative = [os.path.relpath(mark, self.workspace) for mark in entered]
        head = json.dumps({"key": key, "began": self.began, "inputs": inputs, "entered": relative})
        content = dump(self.connection, self.scratch)
        draft = f"{self.path}.{os.getpid()}"
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(head.encode() + b"\n" + content)
        os.replace(draft, self.path)
