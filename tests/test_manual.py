"""The manual is held to the code."""

import re
from collections import Counter
from pathlib import Path

import pytest

from bot import cli
from bot.settings import Settings, variable_name
from scripts import commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SETTINGS = {variable_name(field) for field in Settings.model_fields}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def test_the_example_lists_every_setting():
    lines = (ROOT / ".env.example").read_text(encoding="utf-8").splitlines()
    assert SETTINGS - {line.removeprefix("#").partition("=")[0] for line in lines} == set()


async def test_the_commands_page_is_current():
    assert await commands.main() == commands.PAGE.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_each_shell_command_has_its_help(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main([name, "--help"])
    assert f"usage: longtale {name}" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_settings_exist(page):
    text = page.read_text(encoding="utf-8")
    assert set(re.findall(r"LONGTALE_[A-Z_]*[A-Z]", text)) <= SETTINGS
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_paths_that_are_named_exist(page):
    named = re.findall(r"`((?:bot|cogs|tests|migrations)/[\w./-]*)`", page.read_text(encoding="utf-8"))
    assert [each for each in named if not (ROOT / each).exists()] == []


def test_the_public_modules_are_those_that_declare_their_names():
    sources = [path for part in ("bot", "cogs") for path in (ROOT / part).rglob("*.py")]
    declaring = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for path in sources
        if "\n__all__ = " in path.read_text(encoding="utf-8")
    }
    listed = re.findall(r"`((?:bot|cogs)\.[\w.]+)`", (ROOT / "docs/api.md").read_text(encoding="utf-8"))
    assert declaring == {"bot", "cogs", *listed}
    assert all((ROOT / part / "py.typed").exists() for part in ("bot", "cogs"))


def test_the_example_program_plays_a_turn(settings, model, monkeypatch, capsys):
    (program,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.DOTALL
    )
    monkeypatch.setattr("bot.settings.load_settings", lambda: settings)
    model.script("It swings open.")
    exec(program, {})
    assert "It swings open." in capsys.readouterr().out


def test_no_two_classes_share_a_name():
    sources = [path for part in ("bot", "cogs") for path in (ROOT / part).rglob("*.py")]
    names = Counter(
        name for path in sources for name in re.findall(rb"^class ([A-Z]\w*)", path.read_bytes(), re.M)
    )
    assert [name for name, count in names.items() if count > 1] == []
