"""Times import and export on a long transcript, and the refusal of files that pass a limit.

python -m benchmarks.transfer TRANSCRIPT [FOLDER FOR THE EXPORTS]
"""

import asyncio
import gzip
import json
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli.tables import LOCAL, local_game, local_person
from bot.domain.errors import LongtaleError
from bot.engine.transfer.importing import chapter_backlog
from bot.engine.transfer.importing.importer import Destination
from bot.formats.decoding import MB
from bot.formats.transfer import Form, Parcel, export_file, import_file
from bot.settings import Settings
from tests.formats.samples import png


async def timed(label, work):
    """Also the longest that other tables would have waited for the event loop."""
    began, stall, task = time.perf_counter(), 0.0, asyncio.ensure_future(work)
    while not task.done():
        before = time.perf_counter()
        await asyncio.wait([task], timeout=0.01)
        stall = max(stall, time.perf_counter() - before)
    refusal = f"  {task.exception()}" if task.exception() else ""
    print(f"{label:34}{time.perf_counter() - began:6.1f} s, longest stall {stall:.2f} s{refusal}", flush=True)
    return task.result()


def made_up_files():
    cards = [{"keys": f"word{n}, other{n}", "value": f"Lore number {n}. " * 20} for n in range(20_000)]
    blank = b" " * 300 * MB
    yield "2,000 cards", json.dumps(cards[:2000]).encode()
    yield "20,000 cards", json.dumps(cards).encode()
    yield "20,000 headings", "".join(f"# Place {n}\n{'Some words. ' * 20}\n" for n in range(20_000)).encode()
    yield "20,001 cards", json.dumps([*cards, cards[0]]).encode()
    yield "gzip of 300 MB", gzip.compress(blank, 1)
    yield "PNG chunk of 300 MB", png((b"zTXt", b"chara\0\0" + zlib.compress(blank, 1)))
    yield "a million brackets", b"[" * 1_000_000
    yield "ten million empty objects", b"[" + b"{}," * 10_000_000


async def main(transcript, keep=None):
    with TemporaryDirectory() as folder:
        settings = Settings(_env_file=None, data_dir=folder, embedding_model="none")
        async with local_game(settings) as game:

            def bring(name, data):
                work = import_file(Destination(game, LOCAL, name, local_person(), name), Parcel(name, data))
                return timed(f"import {name}", work)

            table, report = await bring("the transcript", transcript)
            print(f"  {report.headline} {(await chapter_backlog.estimate(table, billed=True)).sentence}")
            for form in Form:
                file, _ = await timed(f"export {form}", export_file(table, local_person(), form))
                print(f"  {len(file.data) / MB:.1f} MB")
                if keep:
                    (keep / file.name).write_bytes(file.data)
                if form is Form.ARCHIVE:
                    await bring("the archive", file.data)
            for name, data in made_up_files():
                with suppress(LongtaleError):
                    await bring(name, data)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]).read_bytes(), *map(Path, sys.argv[2:3])))
