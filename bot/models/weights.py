"""Finds the GGUF file that the local model runs."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from bot.domain.errors import SetupError
from bot.models import hub

DEFAULT_REPO = "unsloth/Qwen3.5-4B-GGUF"
DEFAULT_FILE = "Qwen3.5-4B-Q4_K_M.gguf"
DEFAULT_QUANTIZATION = "Q4_K_M"
STARTER = "starter"

_HUB_NAME = re.compile(r"(?P<repo>\w[\w.-]*/[\w.-]+)(?::(?P<wanted>.+))?")
_SHARD = re.compile(r"-\d{5}-of-\d{5}\.gguf$")
_FORMS = f"It takes the path of a .gguf file, a hub name such as {DEFAULT_REPO}:Q8_0, or {STARTER}."


@dataclass(frozen=True, slots=True)
class Weights:
    """A GGUF file, and the name that the model goes by."""

    path: Path
    name: str
    is_starter: bool = False


def find_weights(setting: str | None) -> Weights:
    """Find the GGUF file that the setting names, downloading it if need be. Blocks."""
    if setting is None:
        return _default()
    if setting.lower() == STARTER:
        return _starter()
    path = Path(setting).expanduser()
    if path.is_file():
        return Weights(path, path.stem)
    named = _HUB_NAME.fullmatch(setting)
    if not named or named["repo"].endswith(".gguf"):
        raise SetupError(f"LONGTALE_LOCAL_MODEL is {setting}, and there is no such file. {_FORMS}")
    try:
        return _from_hub(named["repo"], named["wanted"])
    except hub.Unavailable as error:
        raise SetupError(
            f"LONGTALE_LOCAL_MODEL is {setting}, which cannot be had: {error}. {_FORMS}"
        ) from error


def pick_file(files: Iterable[str], wanted: str | None) -> str | None:
    """Choose a repository's GGUF by file name or quantization, passing over vision projectors."""
    models = sorted((file for file in files if file.endswith(".gguf") and "mmproj" not in file), key=len)
    models = [file for file in models if not _SHARD.search(file)]
    mark = re.compile(rf"(^|[-_./]){re.escape(wanted or DEFAULT_QUANTIZATION)}(\.gguf)?$", re.I)
    return next((file for file in models if mark.search(file)), None)


def _from_hub(repo: str, wanted: str | None) -> Weights:
    file = pick_file(hub.cached_files(repo), wanted) or pick_file(hub.list_files(repo), wanted)
    if file is None:
        raise hub.Unavailable(f"it has no single GGUF file for {wanted or DEFAULT_QUANTIZATION}")
    return Weights(hub.fetch(repo, file), Path(file).stem)


def _default() -> Weights:
    if not hub.cached(DEFAULT_REPO, DEFAULT_FILE):
        _say(f"No Claude key is set, so a local model will narrate. Fetching {DEFAULT_REPO} (under 3 GB).")
    try:
        return Weights(hub.fetch(DEFAULT_REPO, DEFAULT_FILE), Path(DEFAULT_FILE).stem)
    except hub.Unavailable as error:
        _say(f"{DEFAULT_REPO} cannot be had: {error}.")
        return _starter()


def _starter() -> Weights:
    from bot.models import starter  # numpy and gguf are needed for nothing else here

    try:
        path = starter.starter_file()
    except (hub.Unavailable, OSError, ValueError) as error:
        raise SetupError(
            f"The starter model cannot be had: {error}. "
            "Set ANTHROPIC_API_KEY, or set LONGTALE_LOCAL_MODEL to a .gguf file on this machine."
        ) from error
    _say(
        "Using the small starter model. It shows that Longtale works, but its stories are poor. "
        "For a real game set ANTHROPIC_API_KEY, or name a better model in LONGTALE_LOCAL_MODEL."
    )
    return Weights(path, starter.REPO.partition("/")[2], is_starter=True)


def _say(text: str) -> None:
    """For the person waiting at the terminal, whatever the log level, and apart from the story on stdout."""
    print(text, file=sys.stderr, flush=True)
