"""The real `longtale` command in a process of its own, pointed at the loopback servers."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]
PATIENCE = 120  # seconds before a wait is called a hang

LAUNCHER = """
import sys
import discord, yarl

address = sys.argv.pop(1)
discord.http.Route.BASE = f"{address}/api"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"{address.replace('http', 'ws')}/gateway")
exec(sys.argv.pop(1))

from bot.cli import main
sys.exit(main())
"""
# A prelude that shortens the waits which a test would only sit through.
HURRIED = """
import cogs.core.client, cogs.delivery.stage, functools
cogs.delivery.stage.RETRY_SECONDS = (0.1,)
Longtale = cogs.core.client.Longtale
Longtale.__init__ = functools.partialmethod(Longtale.__init__, guild_ready_timeout=0.1)
"""


class BotProcess:
    """A context manager that runs `longtale run` in `folder`, and kills it if it is left running.

    Keyword arguments are environment variables; None unsets one. With `terminal` the process gets a
    pseudo-terminal, which `answer` types into. `prelude` is Python that the process runs first.
    """

    def __init__(self, folder, discord, model, terminal=False, prelude="", **variables):
        ours = ("ANTHROPIC_", "DISCORD_", "LONGTALE_")
        environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)} | {
            "PYTHONPATH": str(ROOT),
            "DISCORD_TOKEN": discord.token,
            "ANTHROPIC_API_KEY": model.key,
            "ANTHROPIC_BASE_URL": model.url,
            "LONGTALE_DATA_DIR": str(folder / "data"),
            "LONGTALE_GATHER_SECONDS": "0",
            "LONGTALE_PLANNER_MODEL": "none",  # or a plan may be the latest request that a test reads
            "LONGTALE_FACTS_MODEL": "none",
            **variables,
        }
        self.output = ""  # stdout and stderr together
        self._answered = 0
        self._near, far = os.openpty() if terminal else os.pipe()
        self.process = subprocess.Popen(
            [sys.executable, "-c", LAUNCHER, discord.url, prelude, "run"],
            cwd=folder,
            env={name: value for name, value in environment.items() if value is not None},
            stdin=far if terminal else subprocess.DEVNULL,
            stdout=far,
            stderr=far,
            start_new_session=True,  # or getpass would ask at the terminal that runs the tests
        )
        os.close(far)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.finish()
        os.close(self._near)

    def wait_until(self, condition):
        """Return the condition's first true value."""
        deadline = time.monotonic() + PATIENCE
        while True:
            alive = self._reader.is_alive()
            if found := condition():
                return found
            assert alive, f"The bot exited:\n{self.output}"
            assert time.monotonic() < deadline, f"The bot hung:\n{self.output}"
            time.sleep(0.02)

    def answer(self, question, text):
        self.wait_until(lambda: question in self.output[self._answered :])
        self._answered = len(self.output)
        os.write(self._near, f"{text}\n".encode())

    def finish(self):
        """Wait for the exit, and return its status."""
        status = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        return status

    def _read(self):
        with suppress(OSError):  # how a terminal says that its other end has closed
            while chunk := os.read(self._near, 65536):
                self.output += chunk.decode(errors="replace")
