"""`longtale doctor`: check all that the bot needs, without opening a session on Discord or paying for a call."""

import asyncio
import shutil
import tempfile
from collections.abc import AsyncIterator
from enum import StrEnum
from importlib.util import find_spec
from typing import TYPE_CHECKING

from bot.cli import first_start
from bot.domain.errors import LongtaleError
from bot.domain.model import Fault, ModelError
from bot.engine.text import plural
from bot.logs import muted
from bot.models import open_model
from bot.models.embeddings import EMBEDDING_PACKAGES, open_embedder
from bot.models.tokens import estimate, load_counter
from bot.settings import LIST_PRICES, Settings
from bot.store.maintenance.integrity import Findings, check_server
from bot.store.sqlite.data_folder import Storage

if TYPE_CHECKING:
    from bot.cli import Commands

_LEAST_FREE = 100 * 10**6
_LOW_FREE = 10**9


class Diagnosis(StrEnum):
    """How one check came out."""

    OK = "ok"
    WARN = "warn"  # the bot runs all the same
    FAIL = "FAIL"


Checks = AsyncIterator[tuple[Diagnosis, str, str]]


def add_command(commands: "Commands") -> None:
    """Add `longtale doctor` to the parser."""
    parser = commands.add_parser(
        "doctor",
        description="Safe while the bot runs. It downloads any model that the bot would. Status 1 means a FAIL.",
    )
    parser.set_defaults(run=lambda _, settings: doctor(settings))


async def doctor(settings: Settings) -> int:
    """Run every check and print a line for each. The status is 1 if any failed."""
    failed = False
    for checks in (_discord, _models, _helpers, _disk, _databases):
        async for verdict, subject, text in checks(settings):
            print(f"{verdict:<5} {subject:<10} {text}", flush=True)
            failed |= verdict is Diagnosis.FAIL
    return int(failed)


async def _discord(settings: Settings) -> Checks:
    if not settings.discord_token:
        yield (
            Diagnosis.FAIL,
            "token",
            "DISCORD_TOKEN is not set. Only the terminal's commands work without it.",
        )
        return
    try:
        with first_start.plain_discord_errors():
            async with first_start.bare_client() as client:
                await client.login(first_start.usable_token(settings.discord_token.get_secret_value()))
                application = await client.application_info()
                advised, _, logins = await client.http.get_bot_gateway()
    except LongtaleError as error:
        yield Diagnosis.FAIL, "token", str(error)
        return
    yield Diagnosis.OK, "token", f"Discord knows it as {application.name}."
    if not settings.message_content:
        yield Diagnosis.OK, "intent", "Not asked for, so moves are made with /act."
    elif first_start.may_read_messages(application):
        yield Diagnosis.OK, "intent", "The bot may read messages."
    else:
        yield Diagnosis.FAIL, "intent", first_start.NO_INTENT
    if first_start.is_open_to_strangers(application, settings):
        yield Diagnosis.WARN, "public", first_start.PUBLIC_BOT
    left = f"{logins['remaining']} of today's {logins['total']} are left."
    if logins["remaining"] < logins["total"] / 2:
        yield Diagnosis.WARN, "logins", f"{left} Is the bot restarting over and over?"
    else:
        yield Diagnosis.OK, "logins", left
    if advised > settings.shards.count:
        yield Diagnosis.WARN, "shards", f"Discord advises LONGTALE_SHARD_COUNT={advised}."


async def _models(settings: Settings) -> Checks:
    try:
        model = open_model(settings)
    except LongtaleError as error:
        yield Diagnosis.FAIL, "key", str(error)
        return
    answered, complaints = set(), set()
    try:
        for name in first_start.model_names(settings):
            try:
                with muted():
                    found = await model.describe(name)
            except ModelError as error:
                if error.phrase not in complaints:
                    yield Diagnosis.FAIL, "key" if error.setting else "model", error.for_operator
                complaints.add(error.phrase)
                if error.setting or error.fault is not Fault.ACCOUNT:
                    return  # the others would say the same
                continue
            if found.name in answered:  # the embedded model answers to every name
                continue
            answered.add(found.name)
            if found.caveat:
                yield Diagnosis.WARN, "model", found.caveat
            if found.billed and found.name not in LIST_PRICES | settings.prices:
                yield (
                    Diagnosis.WARN,
                    "model",
                    f"{name} is not in LONGTALE_PRICES, so it counts as the dearest.",
                )
            elif not found.caveat:
                yield Diagnosis.OK, "model", f"{found.name}, with a window of {found.window:,} tokens."
    finally:
        await model.close()
    if not settings.anthropic_api_key:
        yield Diagnosis.OK, "key", "None is set, so nothing is billed."
    elif answered:
        yield (
            Diagnosis.OK,
            "key",
            "It was not refused. Only a paid call shows whether the account has credit.",
        )


async def _helpers(settings: Settings) -> Checks:
    if await asyncio.to_thread(load_counter) is estimate:
        yield Diagnosis.WARN, "tokens", "The vocabulary could not be fetched, so token counts are rough."
    embedder = open_embedder(settings.embedding_model)
    if embedder is None:
        yield Diagnosis.OK, "search", "By keyword alone, as set."
    elif lacking := [each for each in EMBEDDING_PACKAGES if not find_spec(each)]:
        yield Diagnosis.WARN, "search", f"By keyword alone, since {lacking[0]} is not installed."
    elif await embedder.load():
        yield Diagnosis.OK, "search", f"{embedder.name} loads."
    else:
        yield Diagnosis.WARN, "search", f"{embedder.name} does not load, so search is by keyword alone."


async def _disk(settings: Settings) -> Checks:
    folder = settings.data_dir
    try:
        nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
        with tempfile.TemporaryFile(dir=nearest) as probe:
            probe.write(b"probe")
        free = shutil.disk_usage(nearest).free
    except OSError as error:
        yield Diagnosis.FAIL, "disk", f"LONGTALE_DATA_DIR ({folder}) cannot be written: {error.strerror}."
        return
    verdict = Diagnosis.FAIL if free < _LEAST_FREE else Diagnosis.WARN if free < _LOW_FREE else Diagnosis.OK
    only = "" if verdict is Diagnosis.OK else "only "
    yield verdict, "disk", f"{folder} can be written, with {only}{free / 10**6:,.0f} MB free."


async def _databases(settings: Settings) -> Checks:
    storage, findings = Storage(settings.data_dir, settings.shards), Findings()
    # By folder, so that one whose server.db is lost is noticed.
    folders = [each for each in sorted(storage.root.glob("*/")) if settings.shards.owns(each.name)]
    for folder in folders:
        if any(folder.rglob("*.db")):
            await asyncio.to_thread(check_server, folder, findings)
    for problem in findings.problems:
        yield Diagnosis.FAIL, "databases", problem
    if findings.sound or not findings.problems:
        whole = f"Read {plural(findings.sound, 'sound file')} through."
        yield Diagnosis.OK, "databases", whole if findings.sound else "There are none yet."
