"""The layout of the data folder."""

from collections.abc import Collection
from pathlib import Path

from bot.domain.shards import EVERY_SERVER, Shards
from bot.store.sqlite.database import Database, Pool

SERVER_FILE = "server.db"


def branch_file(server_folder: Path, branch_id: int) -> Path:
    """The path of a branch's file within its server's folder."""
    return server_folder / "campaigns" / f"{branch_id}.db"


def branch_ids_on_disk(server_folder: Path) -> list[int]:
    """The ids of the campaign files that are there, whether or not `server.db` lists them."""
    return sorted(int(path.stem) for path in server_folder.glob("campaigns/*.db") if path.stem.isdecimal())


class Storage:
    """The data folder's files: `servers/<id>/server.db`, and beside it `campaigns/<branch id>.db`."""

    def __init__(self, data_dir: Path, shards: Shards = EVERY_SERVER) -> None:
        self.data_dir = data_dir
        self.root = data_dir / "servers"
        self.replaced = data_dir / "replaced"  # what restores have set aside, in a folder for each
        self.pool = Pool()
        self.shards = shards

    def server_ids(self) -> list[str]:
        """List the servers of this process's shards: others may keep theirs in the same folder."""
        return sorted(
            each.name for each in self.root.glob("*") if self.shards.owns(each.name) and self.has(each.name)
        )

    def has(self, server_id: str) -> bool:
        """Whether a server has saved anything. One that has lost its own file still has its stories."""
        folder = self.root / server_id
        return (folder / SERVER_FILE).exists() or bool(branch_ids_on_disk(folder))

    def sweep_drafts(self, server_id: str = "*") -> None:
        """Remove what a crash left half made. Call with the shards claimed, while no branch is being made."""
        for path in self.root.glob(f"{server_id}/campaigns/*.draft*"):
            if self.shards.owns(path.parents[1].name):
                path.unlink(missing_ok=True)

    def unplayed_files(self, server_id: str, listed: Collection[int]) -> list[Path]:
        """A server's campaign files that are no table's: those not `listed`, and those that restores set aside."""
        folder = self.root / server_id
        return [
            *(branch_file(folder, each) for each in branch_ids_on_disk(folder) if each not in listed),
            *self.replaced.glob(f"*/{server_id}/campaigns/*.db"),
            # As earlier releases left a single file, with no word of its server.
            *self.replaced.glob("*/*.db"),
        ]

    def spending(self) -> Database:
        """The one file that all servers and processes share."""
        return Database(self.data_dir / "spending.db", "spending", self.pool)

    def server(self, server_id: str) -> Database:
        """A server's own file, with its campaigns, accounts and ledger. Nothing is opened yet."""
        return Database(self.root / server_id / SERVER_FILE, "server", self.pool)

    def branch(self, server_id: str, branch_id: int) -> Database:
        """A branch's file, with its story. Nothing is opened yet."""
        return Database(branch_file(self.root / server_id, branch_id), "campaign", self.pool)

    def scratch(self, server_id: str, name: str) -> Database:
        """A campaign file that is still being made."""
        return Database(self.root / server_id / "campaigns" / f"{name}.draft", "campaign", self.pool)
