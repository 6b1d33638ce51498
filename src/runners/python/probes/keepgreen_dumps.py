"""Copies a Django test database to bytes and back. Nothing stays on a server."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

# Commands for psql, which hold a random key.
PSQL_COMMAND = re.compile(rb"^\\(un)?restrict \w+$", re.MULTILINE)
# libpq's names for what Django calls these.
ADDRESS = {"PGDATABASE": "NAME", "PGUSER": "USER", "PGPASSWORD": "PASSWORD", "PGHOST": "HOST", "PGPORT": "PORT"}
# pg_dump gets no option, and without any other it could reach another server, or reach it less safely.
HARMLESS_OPTIONS = {"application_name", "connect_timeout", "isolation_level", "pool", "server_side_binding"}
# Nobody may be asked for a password, and the driver can run no COPY from a script.
PG_DUMP = ["pg_dump", "--no-password", "--clean", "--if-exists", "--inserts", "--encoding=UTF8"]


def can_dump(connection: Any) -> bool:
    if connection.vendor != "postgresql":
        return bool(connection.vendor == "sqlite")
    is_plain = set(connection.settings_dict["OPTIONS"]) <= HARMLESS_OPTIONS
    # A template may hold the person's data.
    if connection.settings_dict["TEST"].get("TEMPLATE"):
        return False
    return is_plain and hasattr(os, "posix_spawnp") and shutil.which("pg_dump") is not None


def dump(connection: Any, scratch: str) -> bytes:
    """Equal databases give equal bytes."""
    with temporary_file(scratch) as path:
        if connection.vendor == "sqlite":
            connection.ensure_connection()
            with closing(connection.Database.connect(path)) as copy:
                connection.connection.backup(copy)
        else:
            run_pg_dump(connection.settings_dict, path)
        with open(path, "rb") as file:
            return file.read() if connection.vendor == "sqlite" else PSQL_COMMAND.sub(b"", file.read())


def load(connection: Any, content: bytes, scratch: str) -> None:
    """All of it, or nothing."""
    if connection.vendor == "sqlite":
        with temporary_file(scratch) as path:
            with open(path, "wb") as file:
                file.write(content)
            with closing(connection.Database.connect(path)) as copy:
                copy.backup(connection.connection)
        return
    # The script changes its session's settings, so it gets a session outside any pool. One query is one transaction.
    with closing(connection.Database.connect(**connection.get_connection_params())) as session:
        session.cursor().execute(content.decode())
        session.commit()
    # Django has noted that these extensions are missing. It looks again as it connects.
    for name in ("get_hstore_oids", "get_citext_oids"):
        look_up = getattr(sys.modules.get("django.contrib.postgres.signals"), name, None)
        if look_up:
            look_up.cache_clear()
    connection.close()


def run_pg_dump(settings: dict[str, Any], path: str) -> None:
    """Not through subprocess, or the recording would take it for code of the tests that is out of sight."""
    env = {**os.environ, **{variable: str(settings[name]) for variable, name in ADDRESS.items() if settings[name]}}
    quiet = [(os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
    child = os.posix_spawnp(PG_DUMP[0], [*PG_DUMP, f"--file={path}"], env, file_actions=quiet)
    if os.waitpid(child, 0)[1] != 0:
        raise OSError("pg_dump failed")


@contextmanager
def temporary_file(scratch: str) -> Iterator[str]:
    path = os.path.join(scratch, "database")
    try:
        yield path
    finally:
        if os.path.exists(path):
            os.remove(path)
