"""Errors become messages in one place, which is also where a refused form gives its text back."""

import ast

import pytest

from bot.domain.errors import LongtaleError
from bot.engine.party import hosting, moves, table_rules
from cogs.play import incoming_messages
from cogs.ui.controls import control, server_control, text_field
from tests.cogs.helpers import files_using, files_where, post
from tests.state.helpers import press, shown, submit, text_of


class Refusal(LongtaleError):
    """Its words are not its `str`, as in another language."""

    def worded(self, language=None):
        return "Nein, *nie*."


REFUSED = r"Nein, \*nie\*."


def failing(error):
    async def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize(
    ("error", "said"), [(Refusal("No."), REFUSED), (KeyError("key"), "Something went wrong")]
)
async def test_commands_controls_messages_and_edits_report_alike(room, monkeypatch, error, said):
    move = await room.play("I knock.", "It opens.")
    reply = room.posts[-1]
    for module, name in ((hosting, "pause"), (moves, "go_on"), (moves, "submit")):
        monkeypatch.setattr(module, name, failing(error))
    told = [text_of(await room.slash("campaign pause")), text_of(await room.ana.click(reply, label="Go on"))]
    await room.ana.send(room.channel, "I go in.")
    monkeypatch.setattr(incoming_messages, "edit_move", failing(error))
    await room.ana.edit(move, "I kick.")
    told += room.told[1:]
    assert [each.startswith(said) for each in told] == [True] * 4, told
    assert all(getattr(each, "original", each) is error for each in room.env.errors)


@pytest.mark.parametrize("declare", [control, server_control])
@pytest.mark.parametrize(("hands_back", "typed"), [(None, "Wren\n\nShe sings."), (["text"], "She sings.")])
async def test_a_form_gives_back_what_it_declares_with_no_help_from_its_handler(
    room, own_controls, declare, hands_back, typed
):
    save = declare("test_save", hands_back=hands_back)(failing(Refusal("No.")))
    fields = [text_field("name", "Name"), text_field("text", "Text")]
    form = save.form(room.table if declare is control else None, "A form", fields)
    ask = control("test_ask")(lambda press: press.interaction.response.send_modal(form))
    opened = await room.ana.click(await post(room, ask.button(room.table, "Open")), label="Open")
    refused = shown(await submit(room.ana, opened, name="Wren", text="She sings."))
    assert refused.content == f"{REFUSED}\nNothing was saved. This is what you typed:\n```\n{typed}\n```"
    assert refused.flags.ephemeral


async def test_a_former_host_gets_their_rules_back(room):
    form = await press(room.ana, await room.slash("campaign rules"), "Edit")
    await room.slash("campaign host", member=room.ben)
    said = text_of(await submit(room.ana, form, rules="No dice on Sundays."))
    assert said.startswith("Only the host") and "No dice on Sundays." in said
    assert "Sundays" not in (await table_rules.rules_of(room.table))[0]


@pytest.mark.settings(actions_per_minute=1)
async def test_a_form_that_is_not_admitted_gives_its_text_back(room):
    for topic in ("wasps", "hornets"):
        form = await press(room.ben, await room.slash("safety", by=room.ben), "Keep a topic out")
        said = text_of(await submit(room.ben, form, topic=topic))
    assert "going faster" in said and "hornets" in said


def test_nothing_else_words_an_error_or_hands_text_back():
    def words_an_error(node):
        """It formats what it has caught, other than for the log."""
        if not (isinstance(node, ast.ExceptHandler) and node.name):
            return False
        lines = [each for each in ast.unparse(node).splitlines() if not each.strip().startswith("log.")]
        return any(use in line for line in lines for use in (f"str({node.name})", f"{{{node.name}}}"))

    assert files_where(words_an_error) == set()
    assert files_using("worded", "hand_back", "keeping_text") == {"core/errors.py"}


async def test_a_failed_draft_does_not_say_both_kept_and_not_saved(room):
    form = await press(room.ana, await room.slash("sheet view"), "Describe my character")
    room.model.script_scribe("Not JSON.")
    said = text_of(await submit(room.ana, form, description="A lamplighter."))
    assert "What you wrote is kept" in said
    assert "Nothing was saved" not in said
