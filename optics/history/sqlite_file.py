"""Opening an SQLite file whose format has a number."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from optics.errors import Code, OpticsError
from optics.storage import refuse_newer_format

_LOCK_SECONDS = 3
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class DamagedDatabase(OpticsError):
    pass


@contextmanager
def open_database(path: Path, known_format: int, schema: str) -> Iterator[sqlite3.Connection]:
    """The block is one transaction. A new file gets the schema, and every error is an OpticsError."""
    try:
        with closing(sqlite3.connect(path, timeout=_LOCK_SECONDS)) as database, database:
            [stored_format] = database.execute("PRAGMA user_version").fetchone()
            refuse_newer_format({"format": stored_format}, known_format, path)
            if not stored_format:
                database.executescript(f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {known_format}; COMMIT;")
            database.execute("PRAGMA foreign_keys = ON")
            yield database
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "") in _DAMAGED:
            message = f"{path} is damaged. The next run sets it aside and starts a new one."
            raise DamagedDatabase(Code.UNPARSABLE, message) from error
        raise OpticsError(Code.UNPARSABLE, f"cannot use {path}: {error}.") from error
