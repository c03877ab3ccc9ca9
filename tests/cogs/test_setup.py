from importlib import import_module

import pytest
import simcord

from bot.app import create_bot
from cogs.ui.controls import control, control_named, server_control
from tests.cogs.helpers import sources


async def test_every_module_with_a_setup_is_set_up_exactly_once(settings, monkeypatch):
    paths = [
        path for path, tree in sources().items() if "setup" in (getattr(n, "name", "") for n in tree.body)
    ]
    modules = [import_module("cogs." + path.removesuffix(".py").replace("/", ".")) for path in paths]
    assert len(modules) > 20 and all("/" in path for path in paths)
    ran = []

    def counted(setup):
        return lambda bot: ran.append(setup.__module__) or setup(bot)

    for module in modules:
        monkeypatch.setattr(module, "setup", counted(module.setup))
    async with simcord.run(create_bot(settings)):
        assert sorted(ran) == sorted(module.__name__ for module in modules)


@pytest.mark.parametrize("declare", [control, server_control])
@pytest.mark.parametrize("name", ["redo", "privacy"])
async def test_a_controls_name_cannot_be_taken_twice(own_controls, declare, name):
    first = control_named(name)
    with pytest.raises(ValueError, match=name):
        declare(name)(print)
    assert control_named(name) is first
