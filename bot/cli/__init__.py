"""The `longtale` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from bot.domain.errors import LongtaleError

__all__ = ["COMMANDS", "main"]

if TYPE_CHECKING:
    Commands = argparse._SubParsersAction[argparse.ArgumentParser]

# Each subcommand's module and summary. Only the chosen one is imported, since importing all takes seconds.
COMMANDS = {
    "run": ("run", "run the Discord bot (the default)"),
    "play": ("play", "play at this terminal"),
    "recall": ("recall", "search a campaign's turns"),
    "import": ("importing", "bring in an adventure, lore, a story or an archive from a file"),
    "export": ("exporting", "save a campaign as an archive, a scenario or a book"),
    "chapters": ("chapters", "write the chapters and summary of an imported story"),
    "facts": ("facts", "note the facts of turns that were imported, or played before facts were kept"),
    "adventure": ("adventure", "look at a campaign's written adventure, or have it read"),
    "doctor": ("doctor", "check the token, intent, key, models, disk and databases"),
    "backup": ("backup", "copy every campaign, even while the bot runs"),
    "restore": ("backup", "put a backup back"),
    "evaluate": ("evaluate", "test the narrator on short scripted scenes"),
}


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"longtale {version('longtale')}")
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    """Run the subcommand that the arguments name, and return the exit status."""
    parser = argparse.ArgumentParser(
        prog="longtale", description="A game master that remembers a whole campaign."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", dest="command")
    words = list(sys.argv[1:] if argv is None else argv) or ["run"]
    try:
        if words[0] in COMMANDS:
            import_module(f"{__name__}.{COMMANDS[words[0]][0]}").add_command(commands)
        else:
            for name, (_, summary) in COMMANDS.items():
                commands.add_parser(name, help=summary)
        return _carry_out(parser.parse_args(words))
    except LongtaleError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141


def _carry_out(arguments: argparse.Namespace) -> int:
    # Imported here so that --help and --version need not wait for them.
    import asyncio

    from bot.logs import start_logging
    from bot.settings import load_settings

    _speak_unicode()
    settings = load_settings()
    chatty = arguments.command == "run" or settings.log_level != "info"
    start_logging(settings.log_level if chatty else "error")
    status = arguments.run(arguments, settings)
    return (asyncio.run(status) if asyncio.iscoroutine(status) else status) or 0


def _speak_unicode() -> None:
    """Pipes and files are UTF-8 whatever the locale, and may begin with a byte-order mark."""
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else encoding, errors="replace")
