import pytest

from bot.cli.play_commands import obey
from bot.domain.errors import LongtaleError
from tests.state.helpers import file, gm_calls, track
from tests.support.engine import ANA, BEN


async def test_the_terminal_has_sheets_the_world_pins_and_dice(game, capsys):
    async def typing(line, person=ANA):
        capsys.readouterr()
        await obey(game.table, person, line)
        return capsys.readouterr().out.strip()

    assert "HP 12/12" in await typing("/sheet create Mira Vale")
    assert await typing("/sheet set HP -3") == "Mira Vale HP 12 → 9"
    await typing("/sheet set Spell slots = 2/3")
    assert "Spell slots 2/3" in await typing("/sheet mira", BEN)
    assert "Ana: HP 12 → 9" in await typing("/sheet history")
    assert await typing("/roll d1+dex") == "Mira Vale rolls d1 [1] + 1 DEX = 2"
    assert "1 of 30" in await typing("/remember Boats leak")
    await game.play("I use that roll.")
    ask = {"who": "Mira", "dice": "d1", "label": "Luck", "difficulty": 1, "stakes": "Ruin."}
    await gm_calls(game, file("Bram", "A smith."), track("note", "Zyx", hidden=True), ("ask_check", ask))
    assert await typing("/roll") == "Mira Vale rolls Luck: d1 [1] = 1 vs 1: success"
    assert await typing("/world") == "Files:\n  Bram (person): A smith.\nPin 1: Boats leak"
    await gm_calls(game, ("plot", {"truth": "Bram did it."}))
    assert "did it" not in await typing("/world")
    secrets = await typing("/world secrets")
    assert "Zyx" in secrets
    assert "The truth:\nBram did it." in secrets
    assert await typing("/world unpin 1") == "Unpinned: Boats leak"
    with pytest.raises(LongtaleError, match="Only the host"):
        await typing("/world secrets", BEN)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("HP - 3", "HP 12 → 9"),
        ("**HP:** 20", "HP 12/12 → 20/20"),
        ("Hit Points 7 (2d6)", "HP 12/12 → 7/7 · Hit dice 2d6 (a new stat)"),
        ("STR 16 DEX 12", "STR +1 → 16 · DEX +1 → 12"),
        ("4 HP, 8 STR", "HP 12/12 → 4/4 · STR +1 → 8"),
        ("15 gp 3 sp", "+15 gp · +3 sp"),
        ("Spell slots 2/3", "Spell slots 2/3 (a new resource)"),
        ("Level +1", "Level 1 → 2"),
        ("Patron The Old One", "Patron The Old One (a new stat)"),
        ("item:healing potion 2", "+2 healing potion (a new item)"),
        ("notes 2 + 2 = 5", "notes changed"),
        ("Name: Mira Vale", "is now Mira Vale"),
    ],
)
async def test_a_sheet_line_is_set_as_it_is_written(game, capsys, line, said):
    await obey(game.table, ANA, "/sheet create Mira")
    capsys.readouterr()
    await obey(game.table, ANA, f"/sheet set {line}")
    assert capsys.readouterr().out.strip() == f"Mira {said}"
