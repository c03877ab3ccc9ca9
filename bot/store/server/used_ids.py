"""The branch ids that a server has used, and which of them were deleted on request.

Posted buttons hold these ids, so none may be used twice. The record is a folder of empty files, `ids/<server id>/`,
which is apart from the server's own so that it outlives that being lost, restored or deleted.
"""

import time
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from pathlib import Path

from bot.domain.errors import StorageError
from bot.store.sqlite.data_folder import Storage, branch_file, branch_ids_on_disk

SERVER_ITSELF = 0  # stands for `server.db` among the deleted
_MOST_UNRECORDED = 100_000
_EPOCH = datetime(2026, 1, 1, tzinfo=UTC).timestamp()


def highest_used(storage: Storage, server_id: str) -> int:
    """The highest id that is recorded or has a file."""
    noted = [int(path.stem) for path in _folder(storage, server_id).glob("*") if path.stem.isdecimal()]
    return max([*noted, *branch_ids_on_disk(storage.root / server_id)], default=0)


def note_used(storage: Storage, server_id: str, branch_id: int) -> None:
    """Record that a branch's id is taken. Call before anything is posted with the id."""
    _touch(_folder(storage, server_id) / str(branch_id))


def note_restoring(storage: Storage, server_id: str, restored: Iterable[int]) -> None:
    """Pass over every id used since a backup, even on a machine that is gone. Call before a restore.

    The clock stands in for the lost record: no server makes a branch every second.
    """
    note_used(storage, server_id, max(highest_used(storage, server_id), int(time.time() - _EPOCH)))
    note_kept(storage, server_id, (SERVER_ITSELF, *restored))


def note_listed(storage: Storage, server_id: str, listed: Collection[int], highest: int) -> None:
    """Bring the record up to date with `server.db`, whose ids go up to `highest`."""
    # Earlier releases kept no record, and nor did their restores skip ids: what is missing there was deleted.
    if not _folder(storage, server_id).exists() and highest < _MOST_UNRECORDED:
        for branch_id in set(range(1, highest + 1)) - set(listed):
            if not branch_file(storage.root / server_id, branch_id).exists():
                note_deleted(storage, server_id, branch_id)
    note_used(storage, server_id, highest)
    note_kept(storage, server_id, listed)


def note_kept(storage: Storage, server_id: str, branch_ids: Iterable[int]) -> None:
    """Take back `note_deleted`, for a deletion that was not saved or has been undone."""
    for branch_id in deleted(storage, server_id).intersection(branch_ids):
        (_folder(storage, server_id) / f"{branch_id}.deleted").unlink(missing_ok=True)


def note_deleted(storage: Storage, server_id: str, branch_id: int) -> None:
    """Record that a branch is meant to be gone, which tells it from one that was lost."""
    _touch(_folder(storage, server_id) / f"{branch_id}.deleted")


def deleted(storage: Storage, server_id: str) -> set[int]:
    """The ids given to `note_deleted`."""
    return {int(path.stem) for path in _folder(storage, server_id).glob("*.deleted") if path.stem.isdecimal()}


def _folder(storage: Storage, server_id: str) -> Path:
    return storage.data_dir / "ids" / server_id


def _touch(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    except OSError as error:
        raise StorageError(
            "The data folder cannot be written ({cause}), so that was not saved. The operator should check it.",
            cause=error.strerror,
        ) from error
