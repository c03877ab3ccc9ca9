"""Plays random actions by four members, and checks the eight promises after each.

python -m benchmarks.monkey [--actions 20000] [--each 400] [--seed 1000] [--human-gm]
"""

import argparse
import asyncio
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.logs import start_logging
from tests.monkey.run import play


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--actions", type=int, default=20_000)
    parser.add_argument("--each", type=int, default=400, help="actions in one campaign")
    parser.add_argument("--seed", type=int, default=1000, help="of the first campaign")
    parser.add_argument("--human-gm", action="store_true", help="pass the seat between a person and the bot")
    arguments = parser.parse_args()
    start_logging("error")
    seen = Counter()
    for seed, done in enumerate(range(0, arguments.actions, arguments.each), start=arguments.seed):
        with TemporaryDirectory() as folder:
            actions = min(arguments.each, arguments.actions - done)
            seen += asyncio.run(play(Path(folder), seed, actions, with_human_gm=arguments.human_gm))
        print(f"Seed {seed} kept every promise.", flush=True)
    print(
        f"\n{arguments.actions:,} actions:", *(f"{n:8,}  {name}" for name, n in seen.most_common()), sep="\n"
    )


if __name__ == "__main__":
    main()
