"""SQLite files behind a bounded set of connections."""

import asyncio
import sqlite3
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from enum import Enum, auto
from pathlib import Path
from typing import Any, TypeVar

import aiosqlite

from bot.store.sqlite.errors import explained
from bot.store.sqlite.migrate import Schema, address_of, is_behind, migrate

T = TypeVar("T")
Row = sqlite3.Row
Values = Sequence[Any] | Mapping[str, Any]

# Each connection costs a thread, three descriptors and its page cache; reopening one costs milliseconds.
MAX_CONNECTIONS = 224
# A read gets this long on the event loop, and is then begun again on the connection's thread.
_QUICK_SECONDS = 0.01
_STEPS_BETWEEN_LOOKS = 5000
_PRAGMAS = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA cache_size = -512;
    PRAGMA secure_delete = ON;
    PRAGMA foreign_keys = ON;
"""


class Runs(Enum):
    """Where a statement runs. To interrupt a write would undo its transaction, so only a read can change its place."""

    ON_LOOP_IF_QUICK = auto()  # a read, which is begun again on the thread if it is slow
    # A write of one row. Outside a transaction it might wait for a lock, and so uses the thread.
    ON_LOOP = auto()
    ON_THREAD = auto()  # any other


class Sql:
    """A connection, which is lent out. Code outside the store only passes it to store functions.

    Quick statements skip the thread. Most take less time than the hand-over does, and while the event loop is busy a
    thread waits for the interpreter's lock again at every row.
    """

    def __init__(self, connection: aiosqlite.Connection, direct: sqlite3.Connection) -> None:
        self.connection = connection
        self._direct = direct
        self._thread_may_be_busy = False  # with work that was cancelled
        self._unyielded = 0.0  # seconds

    @property
    def rows_changed(self) -> int:
        """How many rows this connection has written since it was opened."""
        return self._direct.total_changes

    async def all(self, query: str, values: Values = (), *, runs: Runs = Runs.ON_LOOP_IF_QUICK) -> list[Row]:
        """Fetch every row. A statement that writes must say where it `runs`."""
        rows = None if self._thread_may_be_busy else self._run_on_loop(query, values, runs)
        if rows is None:
            return list(await self.wait_for(self.connection.execute_fetchall(query, values)))
        if self._unyielded > _QUICK_SECONDS:
            self._unyielded = 0
            await asyncio.sleep(0)
        return rows

    async def wait_for(self, work: Awaitable[T]) -> T:
        """Await work on the connection's thread. All such work goes through here."""
        self._thread_may_be_busy, self._unyielded = True, 0
        done = await work
        self._thread_may_be_busy = False
        return done

    async def one(self, query: str, values: Values = (), *, runs: Runs = Runs.ON_LOOP_IF_QUICK) -> Row | None:
        """Fetch the first row, if there is one."""
        return next(iter(await self.all(query, values, runs=runs)), None)

    async def value(self, query: str, values: Values = (), *, runs: Runs = Runs.ON_LOOP_IF_QUICK) -> Any:
        """Fetch the first column of the first row, or None."""
        row = await self.one(query, values, runs=runs)
        return None if row is None else row[0]

    async def run(self, query: str, values: Values = (), *, runs: Runs = Runs.ON_THREAD) -> None:
        """Run a statement for its effect."""
        await self.all(query, values, runs=runs)

    async def many(self, query: str, rows: Iterable[Values]) -> None:
        """Run a statement once for each row of values, on the thread."""
        # A cursor left open keeps its connection alive after close(), with the journal not yet folded in.
        cursor = await self.wait_for(self.connection.executemany(query, rows))
        await self.wait_for(cursor.close())

    def _run_on_loop(self, query: str, values: Values, runs: Runs) -> list[Row] | None:
        """None if the statement is for the thread."""
        began, in_transaction = time.perf_counter(), self._direct.in_transaction
        if runs is Runs.ON_LOOP and in_transaction:
            try:
                return self._direct.execute(query, values).fetchall()
            finally:
                self._unyielded += time.perf_counter() - began
        if runs is not Runs.ON_LOOP_IF_QUICK:
            return None
        self._direct.set_progress_handler(
            lambda: time.perf_counter() > began + _QUICK_SECONDS, _STEPS_BETWEEN_LOOKS
        )
        try:
            return self._direct.execute(query, values).fetchall()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
                raise
            if in_transaction and not self._direct.in_transaction:
                raise RuntimeError("A statement that writes must say where it runs.") from error
            return None
        finally:
            self._direct.set_progress_handler(None, 0)
            self._unyielded += time.perf_counter() - began


class Pool:
    """The open connections. It closes the least recently used once there are too many."""

    def __init__(self, limit: int = MAX_CONNECTIONS) -> None:
        self.limit = limit
        self.open: OrderedDict[Database, None] = OrderedDict()

    async def make_room(self) -> None:
        """Close idle connections until there is room for one more, if any are idle."""
        while len(self.open) >= self.limit:
            idle = next((each for each in self.open if not each.borrowers), None)
            if idle is None:
                return
            await idle.disconnect()

    async def close(self) -> None:
        """Close every connection."""
        for database in list(self.open):
            await database.disconnect()


class Database:
    """One SQLite file. Its lock is the one writer: it orders commits, hand edits and rewinds.

    Loans do not nest, and none is held across a model call or a Discord request.
    """

    def __init__(self, path: Path, schema: Schema, pool: Pool) -> None:
        self.path = path
        self.borrowers = 0
        self._schema = schema
        self._pool = pool
        self._lock = asyncio.Lock()
        self._sql: Sql | None = None

    def read(self) -> AbstractAsyncContextManager[Sql]:
        """Borrow the connection, with no transaction."""
        return self._loan()

    def write(self) -> AbstractAsyncContextManager[Sql]:
        """A transaction, committed if the block ends normally."""
        return self._transaction(keep=True)

    def rehearse(self) -> AbstractAsyncContextManager[Sql]:
        """A transaction that is always rolled back, to read things as they would be."""
        return self._transaction(keep=False)

    async def create(self) -> None:
        """Make the file if it is not there. Nothing else does, so a lost file is never taken for a new one."""
        async with self._loan(create=True):
            pass

    async def copy_to(self, target: Path) -> None:
        """Copy the file as of one moment."""
        async with self._loan() as sql, aiosqlite.connect(target) as copy:
            await sql.wait_for(sql.connection.backup(copy))

    async def move_to(self, target: Path) -> None:
        """Close the file and rename it, with all that its journal held."""
        async with self._loan() as sql:
            # The journal is named for the file, so it cannot come.
            await sql.run("PRAGMA journal_mode = DELETE")
            await self._disconnect()
            self.path.replace(target)

    async def disconnect(self) -> None:
        """Close the connection once it is free. The next loan opens it again."""
        async with self._borrowed():
            await self._disconnect()

    async def delete(self) -> None:
        """Remove the file, its journal and the copies made before migrations."""
        async with self._borrowed():
            await self._disconnect()
            for path in self.path.parent.glob(f"{self.path.name}*"):
                path.unlink(missing_ok=True)

    @asynccontextmanager
    async def _transaction(self, *, keep: bool) -> AsyncIterator[Sql]:
        async with self._loan() as sql:
            try:
                await sql.run("BEGIN IMMEDIATE")
                yield sql
                if keep:
                    await sql.wait_for(sql.connection.commit())
            except BaseException:
                await sql.wait_for(sql.connection.rollback())
                raise
            if not keep:
                await sql.wait_for(sql.connection.rollback())

    @asynccontextmanager
    async def _borrowed(self) -> AsyncIterator[None]:
        self.borrowers += 1
        try:
            async with self._lock:
                yield
        finally:
            self.borrowers -= 1

    @asynccontextmanager
    async def _loan(self, *, create: bool = False) -> AsyncIterator[Sql]:
        async with self._borrowed():
            with explained(self.path):
                sql = self._sql or await self._connect(create=create)
                self._pool.open.move_to_end(self)
                yield sql

    async def _connect(self, *, create: bool) -> Sql:
        await self._pool.make_room()
        opened = []

        def open_file() -> sqlite3.Connection:
            if create:
                migrate(self.path, self._schema, create=True)
            direct = sqlite3.connect(
                address_of(self.path), uri=True, isolation_level=None, check_same_thread=False
            )
            try:
                if is_behind(direct, self.path, self._schema):
                    migrate(self.path, self._schema)
                direct.executescript(_PRAGMAS)
            except BaseException:
                direct.close()
                raise
            direct.row_factory = Row
            opened.append(direct)
            return direct

        connection = aiosqlite.Connection(open_file, iter_chunk_size=64)
        # A program that never closes the bot must still be able to exit; the journal makes that safe.
        connection._thread.daemon = True
        await connection
        self._sql = Sql(connection, opened[0])
        self._pool.open[self] = None
        return self._sql

    async def _disconnect(self) -> None:
        sql, self._sql = self._sql, None
        self._pool.open.pop(self, None)
        if sql is not None:
            await sql.connection.close()
