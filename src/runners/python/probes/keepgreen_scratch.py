"""Leads each connection of SQLAlchemy to an empty database of our own, and refuses all others."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import hashlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, NoReturn

from keepgreen_databases import after_import
from sqlalchemy import engine, event, util  # type: ignore[import-not-found, unused-ignore]

LOCAL_HOST = re.compile(r"|localhost|127(\.\d+){3}|::1|/[^,]*")
# Each can name a server in a way that we do not read.
OTHER_ADDRESSES = ("dsn", "conninfo", "service", "hostaddr", "PGSERVICE", "PGHOSTADDR")
BEYOND_DATABASE = re.compile(
    r"\b(?:(?:CREATE|ALTER|DROP)\s+(?:ROLE|USER|GROUP|DATABASE|TABLESPACE|SYSTEM|SUBSCRIPTION|SERVER|OWNED)"
    r"|ON\s+(?:DATABASE|TABLESPACE)|REASSIGN\s+OWNED|ATTACH\s+(?:DATABASE\b|(?=['\"]))|dblink\w*|pg_terminate_backend"
    r"|(?:GRANT|REVOKE)(?=(?:(?!\bON\b)[^;])*\b(?:TO|FROM)\s))(?!\w)",
    re.IGNORECASE,
)
CLIENT_PROGRAM = re.compile(r"\b(psql|pg_restore|createdb|dropdb|mysql|mariadb|sqlite3|docker)\b")
# They connect in C, where no audit hook sees it.
DRIVERS = ("psycopg", "psycopg2", "MySQLdb")


class Refused(Exception):
    """Why the migrations cannot be tried safely."""


class Scratch:
    def __init__(self) -> None:
        self.refusal: str | None = None
        self.is_connecting = False
        self.folder = tempfile.mkdtemp(prefix="keepgreen-")
        self.drops: dict[str, Callable[[], None]] = {}

    def __enter__(self) -> Scratch:  # noqa: PYI034
        sys.addaudithook(self.audit)
        for name in DRIVERS:
            after_import(name, self.guard_driver)
        event.listen(engine.Engine, "do_connect", self.connect)
        event.listen(engine.Engine, "before_cursor_execute", self.vet_statement)
        return self

    def __exit__(self, *_error: object) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        for drop in self.drops.values():
            drop()

    def refuse(self, reason: str) -> NoReturn:
        # The project's code may catch it, or wrap it.
        self.refusal = self.refusal or reason
        raise Refused(reason)

    def audit(self, name: str, args: tuple[Any, ...]) -> None:
        opens = name == "socket.connect" or (name == "sqlite3.connect" and args[0] != ":memory:")
        starts_client = name in ("subprocess.Popen", "os.system") and CLIENT_PROGRAM.search(str(args[:2]))
        if opens or starts_client:
            self.refuse_unless_ours()

    def refuse_unless_ours(self) -> None:
        if not self.is_connecting:
            self.refuse("the migrations open a connection past SQLAlchemy")

    def guard_driver(self, module: ModuleType) -> None:
        def guarded(connect: Callable[..., object]) -> Callable[..., object]:
            @functools.wraps(connect)
            def call(*args: object, **options: object) -> object:
                self.refuse_unless_ours()
                return connect(*args, **options)

            return call

        setattr(module, "connect", guarded(module.connect))  # noqa: B010
        for kind in (getattr(module, name, None) for name in ("Connection", "AsyncConnection")):
            if kind and hasattr(kind, "connect"):
                kind.connect = classmethod(guarded(kind.connect.__func__))

    def vet_statement(self, _connection: object, _cursor: object, statement: str, *_rest: object) -> None:
        found = BEYOND_DATABASE.search(statement)
        if found:
            self.refuse(f"a migration reaches beyond its database ({found[0].strip()})")

    @contextlib.contextmanager
    def connecting(self) -> Iterator[None]:
        self.is_connecting = True
        try:
            yield
        finally:
            self.is_connecting = False

    def connect(self, dialect: Any, _record: object, args: list[Any], options: dict[str, Any]) -> object:
        with self.connecting():
            if dialect.name == "sqlite":
                return dialect.connect(os.path.join(self.folder, name_for(args[0])), **options)
            if dialect.name != "postgresql":
                self.refuse(f"keepgreen can make no scratch database in {dialect.name}")
            return self.connect_to_postgresql(dialect, args, options)

    def connect_to_postgresql(self, dialect: Any, args: list[Any], options: dict[str, Any]) -> object:
        host = str(options.get("host") or os.environ.get("PGHOST", ""))
        is_disguised = any(args) or any(key in options or key in os.environ for key in OTHER_ADDRESSES)
        if is_disguised or not LOCAL_HOST.fullmatch(host):
            self.refuse("its PostgreSQL server may not be on this machine")
        key = "dbname" if dialect.driver.startswith("psycopg") else "database"
        address = {name: value for name, value in options.items() if name not in ("dbname", "database")}
        theirs = options.get("dbname") or options.get("database") or os.environ.get("PGDATABASE") or options.get("user")
        ours = name_for(f"{host} {options.get('port')} {theirs}")

        def open_database(name: str) -> Any:
            connection = dialect.connect(*args, **address, **{key: name})
            cursor = connection.cursor()
            cursor.execute("SELECT current_database()")
            # A pooler may lead every name to one database.
            if cursor.fetchone()[0] != name:
                self.refuse("its PostgreSQL server leads to another database than the one asked for")
            connection.rollback()
            return connection

        def administer(*statements: str) -> None:
            connection = open_database("template1" if theirs == "postgres" else "postgres")
            with contextlib.closing(connection):
                dialect.set_isolation_level(connection, "AUTOCOMMIT")
                for statement in statements:
                    connection.cursor().execute(statement)

        removal = f"DROP DATABASE IF EXISTS {ours} WITH (FORCE)"

        def drop() -> None:
            with self.connecting():
                if dialect.is_async:
                    asyncio.run(util.greenlet_spawn(administer, removal))
                else:
                    administer(removal)

        if ours not in self.drops:
            try:
                # A run that was killed has left its database.
                administer(removal, f"CREATE DATABASE {ours} TEMPLATE template0")
            except Exception as error:  # noqa: BLE001
                self.refuse(f"PostgreSQL gives it no scratch database: {last_words(error)}")
            self.drops[ours] = drop
        return open_database(ours)


def name_for(theirs: object) -> str:
    """The same for each run in one folder."""
    return f"keepgreen_alembic_{hashlib.sha256(f'{os.getcwd()} {theirs}'.encode()).hexdigest()[:12]}"


def last_words(error: Exception) -> str:
    return str(error).partition("\n")[0].rpartition(": ")[2].strip()
