"""Who is using a data folder. The locks are the operating system's, so even a crash frees them.

Two bots on one server's folder would answer every move twice, so a bot claims its shards. A restore swaps the files,
so nothing else may have them open.
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from bot.domain.errors import SetupError
from bot.domain.shards import Shards

_NAME = re.compile(r"shard-(\d+)-of-([1-9]\d*)\.lock")
_CLAIMING_SECONDS = 30
_RESTORING = "restoring.lock"


class Claimed(SetupError):
    """Another process has some of those servers."""


@contextmanager
def claim(data_dir: Path, shards: Shards) -> Iterator[None]:
    """Lock these shards, so that this is the one bot for them."""
    with ExitStack() as held:
        with _one_at_a_time(data_dir) as folder:
            _take_shards(folder, shards, held)
        yield


@contextmanager
def using(data_dir: Path) -> Iterator[None]:
    """Keep a restore away, for a command that may run beside the bot and beside others like it."""
    path = data_dir / "locks" / f"command-{uuid4().hex}.lock"
    with ExitStack() as held:
        with _one_at_a_time(data_dir):
            held.callback(path.unlink, missing_ok=True)
            held.enter_context(FileLock(path, blocking=False))
        yield


@contextmanager
def restoring(data_dir: Path, shards: Shards) -> Iterator[None]:
    """Lock these shards' files for a restore: no bot has them, and no command runs."""
    with ExitStack() as held:
        with _one_at_a_time(data_dir) as folder:
            for path in folder.glob("command-*.lock"):
                if _is_held(path):
                    raise Claimed(
                        f"Another Longtale command, such as `longtale play` or a backup, is using {data_dir}. "
                        "Stop it first, or let it finish."
                    )
                path.unlink(missing_ok=True)
            _take_shards(folder, shards, held)
            held.enter_context(FileLock(folder / _RESTORING, blocking=False))
        yield


@contextmanager
def _one_at_a_time(data_dir: Path) -> Iterator[Path]:
    """Or two processes could each find the other absent. Yields the folder of locks, unless a restore is running."""
    folder = data_dir / "locks"
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        with FileLock(folder / "claiming.lock", timeout=_CLAIMING_SECONDS):
            if _is_held(folder / _RESTORING):
                raise Claimed(f"A backup is being restored to {data_dir}. Try again when that has finished.")
            yield folder
    except Timeout as error:
        named = _NAME.fullmatch(Path(error.lock_file).name)
        which = f", as shard {named[1]} of {named[2]}" if named and named[2] != "1" else ""
        raise Claimed(f"Another Longtale bot is running on {data_dir}{which}. Stop it first.") from None
    except OSError as error:
        raise SetupError(f"LONGTALE_DATA_DIR ({data_dir}) cannot be written: {error.strerror}.") from None


def _take_shards(folder: Path, shards: Shards, held: ExitStack) -> None:
    for path in folder.iterdir():
        named = _NAME.fullmatch(path.name)
        if named and shards.overlaps(Shards(int(named[2]), (int(named[1]),))):
            with FileLock(path, blocking=False):
                pass
    for each in shards.ids:
        held.enter_context(FileLock(folder / f"shard-{each}-of-{shards.count}.lock", blocking=False))


def _is_held(path: Path) -> bool:
    try:
        with FileLock(path, blocking=False):
            return False
    except Timeout:
        return True
