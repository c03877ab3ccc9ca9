"""When a server removed the bot. It is a file beside the server's data, so that it works if that is damaged."""

import shutil
from pathlib import Path

from bot.store.server import used_ids
from bot.store.sqlite.data_folder import Storage, branch_ids_on_disk


def _marker(storage: Storage, server_id: str) -> Path:
    return storage.root / server_id / "departed"


def departed_at(storage: Storage, server_id: str) -> float | None:
    """When the server removed the bot, or None if it has not."""
    try:
        return float(_marker(storage, server_id).read_text(encoding="ascii"))
    except (FileNotFoundError, ValueError):
        return None


def mark(storage: Storage, server_id: str, now: float) -> None:
    """Record that the server has removed the bot. An earlier mark stands."""
    marker = _marker(storage, server_id)
    if marker.parent.exists() and departed_at(storage, server_id) is None:
        marker.write_text(repr(now), encoding="ascii")


def unmark(storage: Storage, server_id: str) -> None:
    """Forget that the server removed the bot."""
    _marker(storage, server_id).unlink(missing_ok=True)


def delete_server(storage: Storage, server_id: str) -> None:
    """Delete a server's data, with what restores set aside of it. Its mark goes last, so a crash is made good."""
    folder = storage.root / server_id
    for branch_id in (used_ids.SERVER_ITSELF, *branch_ids_on_disk(folder)):
        used_ids.note_deleted(storage, server_id, branch_id)
    for each in (*storage.replaced.glob(f"*/{server_id}"), *folder.glob("campaigns"), folder):
        shutil.rmtree(each)
