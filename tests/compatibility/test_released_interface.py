import inspect
import json
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from unittest import mock

import pytest

from bot.compat.aliases import ALIASES
from bot.domain.people import EVERYONE
from tests.compatibility.interface import habits, parameters, shape
from tests.support.engine import ANA

RELEASED = json.loads(Path(__file__).with_name("released-interface.json").read_bytes())


def argument_breaks(old, new):
    """Why some call that the old parameters took would fail, or mean something else, with the new."""
    if old is None or new is None:
        return []
    was, now = old.split(), new.split()
    places = [[each.strip("=") for each in side if each[0] not in ":*"] for side in (was, now)]
    had, has = ({each.strip(":="): each.endswith("=") for each in side} for side in (was, now))
    return [
        *([f"takes {places[1]} in place of {places[0]}"] if places[1][: len(places[0])] != places[0] else []),
        *(f"lacks {name}" for name in had if name not in has),
        *(f"needs {name}" for name in has if name[0] != "*" and not has[name] and had.get(name, True)),
    ]


def breaks(path, old, thing):
    if inspect.ismodule(thing):
        yield f"{path} is now a module"
    if old is None:
        return
    new = shape(thing) or {"parameters": parameters(thing) if callable(thing) else ""}
    yield from (f"{path} {each}" for each in argument_breaks(old["parameters"], new["parameters"]))
    if old.get("awaited") != new.get("awaited", old.get("awaited")):
        yield f"{path} has changed whether it is awaited"
    for name, member in old.get("members", {}).items():
        if hasattr(thing, name) or name in new.get("members", ()):
            yield from breaks(f"{path}.{name}", member, getattr(thing, name, None))
        else:
            yield f"{path}.{name} is gone"


def test_every_released_name_imports_from_its_old_path_and_takes_its_old_arguments():
    pytest.importorskip("onnxruntime", reason="some modules need it, and it has no wheel here")
    found = []
    for path, names in RELEASED["modules"].items():
        module = import_module(path)
        for name, old in names.items():
            has = hasattr(module, name)
            found += (
                breaks(f"{path}:{name}", old, getattr(module, name)) if has else [f"{path}:{name} is gone"]
            )
    assert sum(map(len, RELEASED["modules"].values())) > 1000
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("old", "new"),
    [("a b", "b a"), ("a b=", "a"), ("a", "a b"), ("a b=", "a b"), ("a :b", "a :c="), ("a b", "a :b")],
)
def test_a_changed_signature_would_be_noticed(old, new):
    assert argument_breaks(old, new)
    assert not argument_breaks(old, f"{old} :more=")


async def test_every_released_command_control_flag_and_setting_is_still_there():
    assert set(RELEASED["habits"]) - set(await habits()) == set()


def test_an_old_path_gives_the_same_object_as_the_new():
    for old, new in ALIASES.items():
        then, now = (
            resolve_name(old if ":" in old else f"{old}:"),
            resolve_name(new if ":" in new else f"{new}:"),
        )
        # Where a folder has taken the name of a file, it stands in for the file.
        assert then is now or (hasattr(then, "__path__") and now.__name__.startswith(f"{old}.")), old
        assert ":" in new or now.__spec__.name == new


@pytest.mark.parametrize(
    "program",
    [
        "from cogs.client import Longtale; import cogs.core.client as new; assert Longtale is new.Longtale",
        "import bot.engine.allowance.purse; bot.engine.allowance.purse.Purse.reserve",
        "from cogs.world import commands; assert commands.__name__ == 'cogs.world.commands'",
        "from bot.engine.state import desk, sheets; desk.Desk, sheets.starter('Ana')",
    ],
)
def test_an_old_path_can_be_a_programs_first_import(program):
    subprocess.run([sys.executable, "-c", program], check=True, cwd=Path(__file__).parents[2])


def test_importing_everything_from_an_old_path_still_brings_every_name():
    pytest.importorskip("onnxruntime", reason="some modules need it, and it has no wheel here")
    lacking = []
    for path, names in RELEASED["modules"].items():
        exec(f"from {path} import *", brought := {})
        lacking += [f"{path}:{name}" for name in names if name not in (*brought, "log", "T")]
    assert lacking == []


def test_every_released_module_imports_from_its_folder_too():
    pytest.importorskip("onnxruntime", reason="some modules need it, and it has no wheel here")
    paths = [path.rpartition(".") for path in RELEASED["modules"] if "." in path]
    program = "\n".join(f"from {folder} import {name}" for folder, _, name in paths)
    subprocess.run([sys.executable, "-c", program], check=True, cwd=Path(__file__).parents[2])


@contextmanager
def monkeypatched(path, value):
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(path, value)
        yield


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("bot.engine.state.sheets.CHARACTER_LIMIT", "bot.engine.state.sheets.characters.CHARACTER_LIMIT"),
        ("bot.engine.allowance.steward.WARNING_SHARE", "bot.engine.billing.cap_warnings.WARNING_SHARE"),
        ("bot.engine.table.rounds.MISSES_UNTIL_AWAY", "bot.engine.party.rounds.MISSES_UNTIL_AWAY"),
    ],
)
@pytest.mark.parametrize("patch", [mock.patch, monkeypatched])
def test_a_constant_that_is_set_at_its_old_path_takes_effect(old, new, patch):
    before = resolve_name(new)
    with patch(old, -1):
        with patch(old, -2):
            assert resolve_name(new) == -2
        assert resolve_name(new) == -1
    assert resolve_name(new) == resolve_name(old) == before


async def test_what_was_retired_still_does_its_job(game):
    state, rounds = (resolve_name(f"bot.engine.{each}:") for each in ("state.changes", "table.rounds"))
    sheets, world = (resolve_name(f"bot.engine.state.{each}:") for each in ("sheets", "world"))
    async with resolve_name("bot.engine.state.desk:by_hand")(game.table, ANA) as desk:
        old = await sheets.add_character(desk=desk, player_id=ANA.id, sheet=sheets.starter("Mira"))
        new = await sheets.rename(desk, old, name="Wren")
    assert state.differences(old, new) == ["name Mira → Wren"]
    assert state.change_lines([(None, new)], EVERYONE) == ["Wren joins with HP 12/12"]
    assert state.describe(new.kind, "dead", None, True) == "dies"
    await rounds.note_card(game.table, rounds.Card("10", 2, "key", "digest"))
    await world.note_posted(game.table, world.Posted("10", 3, "digest"))
    assert await rounds.card(game.table) == rounds.Card("10", 2, "key", "digest")
    assert await world.posted(game.table) == world.Posted("10", 3, "digest")
