"""What programs and habits are built on: names with their arguments, commands, controls, flags and settings.

To record a release, run this file with that release's checkout as the working folder:
    PYTHONPATH=. python path/to/interface.py > path/to/released-interface.json
"""

import argparse
import ast
import asyncio
import inspect
import json
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import simcord

from bot import cli
from bot.app import create_bot
from bot.settings import Settings
from cogs.ui.controls import control_names


def shape(thing):
    """A function as its parameters, a class as its members too, and anything else as None."""
    if inspect.isclass(thing):
        if not thing.__module__.startswith(("bot.", "cogs.")):
            return None
        names = {*vars(thing), *getattr(thing, "__annotations__", ())}
        members = {name: shape(getattr(thing, name, None)) for name in sorted(names) if name[0] != "_"}
        return {"members": members, "parameters": parameters(thing)}
    if inspect.isfunction(getattr(thing, "__func__", thing)) or hasattr(thing, "__wrapped__"):
        return {
            "parameters": parameters(thing),
            "awaited": inspect.iscoroutinefunction(inspect.unwrap(thing)),
        }
    return None


def parameters(thing):
    """Written as in a signature, with a bare = for a default and a leading : for keyword-only."""
    marks = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": ":"}
    with suppress(ValueError):  # it takes whatever a built-in base does
        return " ".join(
            f"{marks.get(each.kind.name, '')}{each.name}{'' if each.default is each.empty else '='}"
            for each in inspect.signature(thing).parameters.values()
        )


def defined_in(path):
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
            targets = {
                id(each) for t in getattr(node, "targets", None) or [node.target] for each in ast.walk(t)
            }
            yield from (each.id for each in names if id(each) in targets and isinstance(each.ctx, ast.Store))
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name


def modules():
    found = {}
    for path in sorted([*Path("bot").rglob("*.py"), *Path("cogs").rglob("*.py")]):
        if path.stem != "__main__":
            module = import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
            public = [name for name in defined_in(path) if name[0] != "_"]
            found[module.__name__] = {name: shape(getattr(module, name)) for name in public}
    return found


async def habits():
    """Each command with its options, each control's name, each flag and each setting."""
    with TemporaryDirectory() as folder:
        bot = create_bot(Settings(_env_file=None, data_dir=folder, plans={"basic": {}}))
        async with simcord.run(bot):
            found = [f"menu {each.name}" for each in bot.tree.get_commands() if hasattr(each, "type")]
            for command in bot.tree.walk_commands():
                options = [each.display_name for each in getattr(command, "parameters", ())]
                found += [f"/{command.qualified_name} {each}".strip() for each in ("", *options)]
    for name, (module, _) in cli.COMMANDS.items():
        commands = argparse.ArgumentParser().add_subparsers()
        import_module(f"bot.cli.{module}").add_command(commands)
        actions = commands.choices[name]._actions
        found += [
            f"longtale {name} {flag}" for each in actions for flag in each.option_strings or [each.dest]
        ]
    found += [f"control {name}" for name in control_names()]
    return sorted([*found, *(f"setting {name}" for name in Settings.model_fields)])


if __name__ == "__main__":
    lines = [f"{json.dumps(name)}: {json.dumps(names)}" for name, names in modules().items()]
    print(
        f'{{"habits": {json.dumps(asyncio.run(habits()))},\n"modules": {{', ",\n".join(lines), "}}", sep="\n"
    )
