"""Which old backups can go without taking the last copies of anything. All of it blocks."""

import shutil
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from bot.store.maintenance.integrity import story_mark
from bot.store.server import used_ids
from bot.store.sqlite.data_folder import SERVER_FILE, Storage, branch_file, branch_ids_on_disk


@dataclass(frozen=True, slots=True)
class SavedFile:
    """A data file, whichever backup has it."""

    server_id: str
    branch_id: int  # or `used_ids.SERVER_ITSELF`
    story: str  # tells apart two campaigns that have one number, as those of two data folders can

    def __str__(self) -> str:
        return f"{f'{self.branch_id}.db' if self.branch_id else SERVER_FILE} of server {self.server_id}"


def still_needed(backups: Sequence[Path], keep: int, live: Storage) -> dict[Path, list[SavedFile]]:
    """For each backup after the first `keep`, the files that fewer than `keep` newer ones have.

    `backups` are newest first. A file that was deleted on request is needed no longer.
    """
    deleted = cache(partial(used_ids.deleted, live))
    copies = Counter[SavedFile]()
    needed = {}
    for place, backup in enumerate(backups):
        files = list(_files_in(Storage(backup)))
        if place >= keep:
            needed[backup] = [
                each
                for each in files
                if copies[each] < keep and each.branch_id not in deleted(each.server_id)
            ]
        copies.update(files)
    return needed


def cut_down(backup: Path, needed: Collection[SavedFile]) -> None:
    """Delete the rest of an old backup, so that what was erased since does not last with it."""
    saved = Storage(backup)
    for server_id in saved.server_ids():
        folder = saved.root / server_id
        if not (kept := {each.branch_id for each in needed if each.server_id == server_id}):
            shutil.rmtree(folder)
        for branch_id in set(branch_ids_on_disk(folder)) - kept:
            branch_file(folder, branch_id).unlink()


def _files_in(backup: Storage) -> Iterator[SavedFile]:
    """One that cannot be read is no copy of anything, but is kept in case the fault is a passing one."""
    for server_id in backup.server_ids():
        folder = backup.root / server_id
        if (folder / SERVER_FILE).exists():
            yield SavedFile(server_id, used_ids.SERVER_ITSELF, "")
        for branch_id in branch_ids_on_disk(folder):
            path = branch_file(folder, branch_id)
            yield SavedFile(server_id, branch_id, story_mark(path) or str(path))
