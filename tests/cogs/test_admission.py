"""What a command or a control declares is what is enforced, and by one path."""

import pytest
from discord import app_commands

from bot.domain.people import Person
from bot.engine.admin import server_settings
from bot.engine.party import hosting, membership
from cogs.core import admission
from cogs.core.admission import (
    DEFAULT,
    IN_ANY_CHANNEL,
    MOVE,
    ON_ANY_SERVER,
    READING,
    REQUEST,
    Admission,
    Branches,
    CountsAs,
    Seat,
    admission_of,
    admits,
)
from cogs.ui.answers import answer
from cogs.ui.controls import control, control_named, control_names
from tests.cogs.helpers import files_using, post
from tests.state.helpers import press, submit, text_of

ADMIN = Person("0", "Max", manages_server=True)


async def closed(room):
    await hosting.set_options(room.table, ADMIN, closed_table=True)


async def closed_and_paused(room):
    await closed(room)
    await hosting.pause(room.table, ADMIN)


async def removed(room):
    await membership.add(room.table, ADMIN, Person(str(room.cho.id), "Cho"))
    await membership.remove(room.table, ADMIN, str(room.cho.id))


async def channel_not_allowed(room):
    await server_settings.set_rules(room.table.house, room.table.server, ADMIN, channels=("1",))


async def role_needed(room):
    await server_settings.set_rules(room.table.house, room.table.server, ADMIN, player_roles=("1",))


async def ended(room):
    await hosting.end(room.table, ADMIN)


async def moved(room):
    await room.table.save_branch(channel_id=str(room.guild.create_text_channel("elsewhere").id))


DECLARED = {
    "default": DEFAULT,
    "any channel": IN_ANY_CHANNEL,
    "reading": READING,
    "move": MOVE,
    "request": REQUEST,
    "not removed": Admission(seat=Seat.NOT_REMOVED),
    "from anywhere": Admission(branches=Branches.PLAYED_ANYWHERE),
    "any branch": Admission(branches=Branches.ANY),
}


def all_but(*names):
    return DECLARED.keys() - set(names)


async def button(room, name, declared):
    made = control(name, admits=declared)(lambda press: answer(press.interaction, "Admitted."))
    return made.button(room.table, name)


@pytest.mark.parametrize(
    ("given", "refused", "why"),
    [
        (closed, {"move", "request"}, "This table is closed"),
        (closed_and_paused, {"request"}, "This table is closed"),
        (removed, {"move", "request", "not removed"}, "removed"),
        (channel_not_allowed, all_but("any channel"), "not played in this channel"),
        (role_needed, all_but("any channel"), "Only some roles"),
        (ended, all_but("reading", "any branch"), "has ended"),
        (moved, all_but("from anywhere", "any branch"), "no longer being played here"),
    ],
)
async def test_an_onlooker_is_admitted_as_each_control_declares(room, own_controls, given, refused, why):
    panel = await post(room, *[await button(room, *each) for each in DECLARED.items()])
    await given(room)
    said = {name: text_of(await room.cho.click(panel, label=name)) for name in DECLARED}
    assert {name for name, text in said.items() if text != "Admitted."} == refused
    assert all(why in said[name] for name in refused), said


@pytest.mark.settings(actions_per_minute=1)
@pytest.mark.parametrize("counts_as", CountsAs)
async def test_a_control_counts_for_the_rate_limit_as_it_declares(room, own_controls, counts_as):
    panel = await post(room, await button(room, "twice", Admission(counts_as=counts_as)))
    first, second = [text_of(await room.ben.click(panel, label="twice")) for _ in range(2)]
    assert first == "Admitted."
    assert ("going faster" in second) == (counts_as in (CountsAs.REQUEST, CountsAs.CHANGE))
    assert any("🐢" in each for each in room.told) == (counts_as is CountsAs.MOVE)


def test_a_command_has_its_own_admission_or_its_groups_or_the_default():
    async def callback(interaction):
        pass

    group = admits(IN_ANY_CHANNEL)(app_commands.Group(name="group", description="-"))
    own, inherited = (group.command(name=name)(callback) for name in ("own", "inherited"))
    admits(REQUEST)(own)
    alone = app_commands.command(name="alone")(callback)
    assert [admission_of(each) for each in (own, inherited, alone)] == [REQUEST, IN_ANY_CHANNEL, DEFAULT]


async def test_only_help_privacy_and_the_operator_work_on_a_server_that_is_not_served(room):
    declared = {name: control_named(name).admits for name in control_names()}
    declared |= {f"/{each.qualified_name}": admission_of(each) for each in room.bot.tree.walk_commands()}
    assert {name for name, each in declared.items() if each.where is ON_ANY_SERVER.where} == {
        *("/help", "privacy", "erase_ask", "erase", "erase_cancel"),
        *("/operator", "/operator erase", "operator_erase"),
    }


async def test_every_way_in_takes_the_one_path(room, monkeypatch):
    enforce, seen = admission.enforce, []

    async def passes(doing):
        seen.clear()
        result = await doing
        assert seen
        return result

    monkeypatch.setattr(admission, "enforce", lambda *given: seen.append(given[0]) or enforce(*given))
    panel = await passes(room.slash("safety"))
    form = await passes(press(room.ana, panel, "Keep a topic out"))
    await passes(submit(room.ana, form, topic="wasps"))
    await passes(room.ana.autocomplete(room.channel, "world", "find", "a"))
    move = await passes(room.play("I knock.", "It opens."))
    assert admission.TYPED_MOVE in seen
    await passes(room.ana.context_menu(room.channel, "Inspect turn", move))
    await passes(room.ana.edit(move, "I kick."))

    proxy = room.guild.create_webhook(room.channel, "PluralKit")
    await room.ben.send(room.channel, "m: ((Hello.))")
    await proxy.send("((Hello.))", username="Mira")
    await passes(proxy.send("I wave.", username="Mira"))
    assert admission.TYPED_MOVE in seen


def test_nothing_else_checks_the_channel_the_seat_or_the_rate_limit():
    checks = ("require_channel", "allows", "floodgate", "admit", "admit_to_edit", "require_not_removed")
    assert files_using(*checks) == {"core/admission.py"}
