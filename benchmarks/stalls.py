"""Looks for a small file that holds the process: awkward text, repeated, in every place that a file has text.

python -m benchmarks.stalls [CHARACTERS]

Each file is imported, and one with turns is exported as both books. Times are the processor's, so other work on
the machine does not count.
"""

import asyncio
import gzip
import json
import resource
import sys
import time
from contextlib import suppress
from tempfile import TemporaryDirectory

from bot.cli.tables import LOCAL, local_game, local_person
from bot.domain.errors import LongtaleError
from bot.engine.transfer.importing.importer import Destination
from bot.formats.decoding import SMALL_FILE
from bot.formats.transfer import Form, Parcel, export_file, import_file
from bot.logs import start_logging
from bot.settings import Settings

UNITS = [
    *("a", " ", "\n", "\n ", "=", "*", "_ ", "*a ", "`a``", "~~a", "[", "> ", "((", ") ", "&a", ".*", "1"),
    *(
        "{{",
        "<|",
        "[<|",
        "<!--",
        "%%a",
        ",/",
        "\u0301\u0316",
        "\u0f73",
        "\ufdfa",
        "\n# a",
        "\n---",
        "\n```",
        " —",
    ),
]
PLACES = {
    "notes": lambda text: f"# A\nx{text}x",
    "heading": lambda text: f"# x{text}x\nx",
    "plain notes": lambda text: f"x{text}x",
    "front matter": lambda text: f"---\nname: {text[:9000]}\n---\nx",
    "CSV": lambda text: f'AuthorID,Author,Date,Content\n1,a,,"x{text}x"',
    "exported text": lambda text: f"[1/2/2025 10:00] a\nx{text}x\n" * 2 + "[1/2/2025 10:01] b\nx",
    "card": lambda text: json.dumps(
        {"entries": [{"key": ["a"], "comment": text, "content": f"x{text[:49_000]}x"}]}
    ),
    "keys": lambda text: json.dumps([{"keys": f"x{text}x", "value": "x"}]),
    "character": lambda text: json.dumps({"name": f"x{text}x", "first_mes": f"x{text}x"}),
    "story": lambda text: json.dumps({"gamestarted": True, "actions": [f"x{text}x"]}),
    "log": lambda text: json.dumps({"author": f"x{text}x", "content": f"x{text}x"}),
    "turn": lambda text: json.dumps({"actions": [{"text": f"x{text}x"}], "narration": f"x{text}x"}),
}
PACKED = {
    "lists": lambda size: "[" + "[]," * (size // 3 - 2) + "[]]",
    "objects": lambda size: "[" + "{}," * (size // 3 - 2) + "{}]",
    "blank lines": lambda size: "{}\n" + " \n" * (size // 2 - 2),
    "prose": lambda size: "# A\n" + "é. " * (size // 4 - 2),
}


async def longest_stall(work):
    """Processor seconds: the longest that the event loop went without a turn, and the whole of the work."""
    task, stall = asyncio.ensure_future(work), 0.0
    began = time.process_time()
    while not task.done():
        before = time.process_time()
        await asyncio.wait([task], timeout=0.005)
        stall = max(stall, time.process_time() - before)
    task.result()
    return stall, time.process_time() - began


async def there_and_back(game, data):
    with suppress(LongtaleError):
        to = Destination(game, LOCAL, "stalls", local_person(), "Stalls")
        table, report = await import_file(to, Parcel("a.txt", data))
        for form in (Form.HTML, Form.MARKDOWN) if report.turns else ():
            await export_file(table, local_person(), form)
        await game.delete(table, local_person())


async def main(characters=80_000):
    cases = {
        place: [
            (unit, lambda unit=unit, write=write: write(unit * (characters // len(unit))).encode())
            for unit in UNITS
        ]
        for place, write in PLACES.items()
    }
    cases["gzip"] = [
        (name, lambda write=write: gzip.compress(write(SMALL_FILE).encode()))
        for name, write in PACKED.items()
    ]
    with TemporaryDirectory() as folder:
        async with local_game(Settings(_env_file=None, data_dir=folder, embedding_model="none")) as game:
            for place, files in cases.items():
                times = [(*await longest_stall(there_and_back(game, make())), name) for name, make in files]
                (stall, _, worst), (_, total, slowest) = max(times), max(times, key=lambda each: each[1])
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (
                    2**20 if sys.platform == "darwin" else 1024
                )
                print(
                    f"{place:14} stall {stall:.2f} s {worst!a:16} in all {total:.2f} s {slowest!a:16} peak {peak} MB",
                    flush=True,
                )


if __name__ == "__main__":
    start_logging("WARNING")
    asyncio.run(main(*map(int, sys.argv[1:2])))
