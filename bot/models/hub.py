"""Files from the Hugging Face hub. Everything here blocks."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
from huggingface_hub import hf_hub_download, list_repo_files, scan_cache_dir
from huggingface_hub.errors import CacheNotFound, HfHubHTTPError, LocalEntryNotFoundError


class Unavailable(Exception):
    """A file cannot be had from the hub. The message is a clause that says why."""


def cached(repo: str, filename: str) -> Path | None:
    """The path of a file that is already downloaded, or None."""
    try:
        return Path(hf_hub_download(repo, filename, local_files_only=True))
    except LocalEntryNotFoundError:
        return None


def fetch(repo: str, filename: str) -> Path:
    """Return a file's path. Only a file that is not cached needs the network, and shows a progress bar."""
    with _explained():
        return cached(repo, filename) or Path(hf_hub_download(repo, filename))


def list_files(repo: str) -> list[str]:
    """Ask the hub for the names of a repository's files."""
    with _explained():
        return list_repo_files(repo)


def cached_files(repo: str) -> list[str]:
    """The names of a repository's files that are already downloaded."""
    try:
        copies = [
            each for found in scan_cache_dir().repos if found.repo_id == repo for each in found.revisions
        ]
    except CacheNotFound:
        return []
    return [
        file.file_path.relative_to(copy.snapshot_path).as_posix() for copy in copies for file in copy.files
    ]


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RuntimeError, httpx2.HTTPError) as error:
        answered = error if isinstance(error, HfHubHTTPError) else error.__cause__
        if isinstance(answered, HfHubHTTPError):
            why = f"the hub answered {answered.response.status_code}"
        elif isinstance(error, OSError) and error.strerror:  # a full disk, say
            why = error.strerror.lower()
        else:
            why = "the hub could not be reached"
        raise Unavailable(why) from error
