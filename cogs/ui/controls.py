"""Buttons, selects and forms that carry all they need in their id, so they work after a restart."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import discord

from bot.domain.campaign import Status
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.domain.phrases import Phrase
from bot.engine.table import open_forms
from bot.engine.table.house import House
from bot.engine.table.table import Server, Table
from bot.engine.text import clip
from cogs.core.admission import admit
from cogs.core.client import Interaction, person_of
from cogs.ui.acknowledging import response_of

Item = discord.ui.Item[Any]
Owner = Table | None  # None for a control of the whole server
_PREFIX = "lt"
MAX_CHOICES = 25
# Any other control works only while its branch is being played, and only in that channel.
_OF_ANY_BRANCH = {
    "agree_to_host",
    "cancel",
    "delete_campaign",
    "switch_branch",
    "delete_branch",
    "really_delete_branch",
}
# `/admin` opens a campaign's settings from anywhere.
_FROM_ANY_CHANNEL = {
    "setting_pick", "setting_choose", "setting_type", "edit_scenario", "save_scenario", "edit_rules", "save_rules",
}  # fmt: skip
# These only read, and so go on working once a campaign has ended.
_READING = {
    "scene", "my_sheet", "sheet_page", "sheet_history", "cards", "card_open", "whisper_page",
    "world", "world_go", "world_section", "world_open", "world_history",
    "recap_open", "recap_page", "inspect_spoil", "inspect_part", "inspect_page",
}  # fmt: skip


class OutOfDate(LongtaleError):
    """A control has outlived what it was for. `fields` is what was typed into it, if it was a form."""

    def __init__(self, message: str | Phrase, fields: dict[str, str]) -> None:
        super().__init__(message)
        self.fields = fields


@dataclass(frozen=True, slots=True)
class Press:
    """A button pressed, a choice made or a form sent."""

    interaction: Interaction
    table: Table
    person: Person
    argument: str
    chosen: Sequence[str]  # a select's values
    fields: dict[str, str]  # a form's values


@dataclass(frozen=True, slots=True)
class ServerPress:
    """The same, for a control that belongs to no campaign."""

    interaction: Interaction
    server: Server
    person: Person
    argument: str
    chosen: Sequence[str]
    fields: dict[str, str]

    @property
    def house(self) -> House:
        return self.interaction.client.game.house


Handler = Callable[[Press], Awaitable[None]]
ServerHandler = Callable[[ServerPress], Awaitable[None]]
_handlers: dict[str, Handler] = {}
_server_handlers: dict[str, ServerHandler] = {}


@dataclass(frozen=True, slots=True)
class Control:
    """Makes components that lead to one handler. Posted messages hold its name, so never rename one."""

    name: str

    def button(
        self,
        table: Owner,
        label: str,
        argument: object = "",
        *,
        style: discord.ButtonStyle = discord.ButtonStyle.secondary,
        emoji: str | None = None,
        disabled: bool = False,
        row: int | None = None,
    ) -> Item:
        custom_id = self.id(table, argument)
        return discord.ui.Button(
            label=clip(label, 80), custom_id=custom_id, style=style, emoji=emoji, disabled=disabled, row=row
        )

    def select(
        self, table: Owner, placeholder: str, options: Iterable[discord.SelectOption], argument: object = ""
    ) -> Item:
        return discord.ui.Select(
            custom_id=self.id(table, argument), placeholder=placeholder, options=list(options)
        )

    def member_select(self, table: Table, placeholder: str) -> Item:
        return discord.ui.UserSelect(custom_id=self.id(table, ""), placeholder=placeholder)

    def form(
        self, table: Owner, title: str, fields: Iterable[Item], argument: object = ""
    ) -> discord.ui.Modal:
        form = discord.ui.Modal(title=clip(title, 45), custom_id=self.id(table, argument))
        for each in fields:
            form.add_item(each)
        form.stop()
        return form

    def id(self, table: Owner, argument: object) -> str:
        custom_id = f"{_PREFIX}:{table.branch.id if table else ''}:{self.name}:{argument}"
        if len(custom_id) > 100:
            raise ValueError(f"the argument of {self.name} does not fit in a custom id")
        return custom_id


def control(name: str) -> Callable[[Handler], Control]:
    def register(handler: Handler) -> Control:
        _handlers[name] = handler
        return Control(name)

    return register


def server_control(name: str) -> Callable[[ServerHandler], Control]:
    def register(handler: ServerHandler) -> Control:
        _server_handlers[name] = handler
        return Control(name)

    return register


def control_names() -> set[str]:
    return {*_handlers, *_server_handlers}


def view_of(*items: Item) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    # discord.py keeps every live view in memory; `dispatch` needs none.
    view.stop()
    return view


def option(label: str, value: str, description: str = "", *, chosen: bool = False) -> discord.SelectOption:
    return discord.SelectOption(
        label=clip(label, 100), value=value, description=clip(description, 100) or None, default=chosen
    )


def text_field(
    name: str, label: str, value: str = "", *, hint: str = "", limit: int = 4000, required: bool = False
) -> Item:
    style = discord.TextStyle.paragraph if limit > 200 else discord.TextStyle.short
    entry: discord.ui.TextInput[Any] = discord.ui.TextInput(
        custom_id=name, style=style, default=value or None, max_length=limit, required=required
    )
    return discord.ui.Label(text=label, description=hint or None, component=entry)


def is_ours(interaction: Interaction) -> bool:
    """Whether it is the use of one of these components or forms."""
    data: dict[str, Any] = dict(interaction.data or {})
    return bool(data.get("custom_id", "").startswith(f"{_PREFIX}:"))


def branch_ids_in(message: discord.Message) -> set[int]:
    """The branches that the message's controls belong to."""
    ids = (
        getattr(each, "custom_id", None) or ""
        for row in message.components
        for each in getattr(row, "children", ())
    )
    owners = (each.split(":")[1] for each in ids if each.startswith(f"{_PREFIX}:"))
    return {int(each) for each in owners if each}


async def dispatch(interaction: Interaction) -> None:
    """Run the handler of a component or form, if it is one of ours."""
    data: dict[str, Any] = dict(interaction.data or {})
    if not is_ours(interaction):
        return
    _, branch_id, name, argument = data["custom_id"].split(":", 3)
    server = await interaction.client.game.server(str(interaction.guild_id))
    table = server.tables.get(int(branch_id)) if branch_id else None
    await admit(interaction, name, table)
    fields = dict(_fields(data.get("components", ())))
    if branch_id and (why := _outlived(name, table, str(interaction.channel_id))):
        raise OutOfDate(why, fields)
    given = (person_of(interaction.user), argument, data.get("values", ()), fields)
    if table:
        await _run(_handlers[name], Press(interaction, table, *given), data["custom_id"])
    else:
        await _server_handlers[name](ServerPress(interaction, server, *given))


async def _run(handler: Handler, press: Press, custom_id: str) -> None:
    table, person = press.table, press.person
    if await open_forms.was_rewound(table, person, custom_id, _words_of(custom_id)):
        raise OutOfDate(
            "The story was taken back while that was open, so it is out of date. Open it again.", press.fields
        )
    await handler(press)
    if form_id := response_of(press.interaction).form_id:
        await open_forms.note_opened(table, person, form_id, _words_of(form_id))


def _words_of(custom_id: str) -> list[str]:
    """Of its argument."""
    return custom_id.split(":")[3:]


def _outlived(name: str, table: Table | None, channel_id: str) -> str:
    """Why a control that was made for that table no longer works in this channel, or nothing."""
    if table is None:
        return "That campaign has been deleted."
    branch = table.branch
    if name in _OF_ANY_BRANCH:
        return ""
    is_elsewhere = branch.channel_id != channel_id and name not in _FROM_ANY_CHANNEL
    if is_elsewhere or branch.status is Status.SHELVED:
        return "That is from a branch that is no longer being played here. Open it again for the one that is."
    if branch.status is Status.ENDED and name not in _READING:
        return "That campaign has ended. Its host can reopen it with `/campaign resume`."
    return ""


def _fields(components: Iterable[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    for each in components:
        if "custom_id" in each:
            yield each["custom_id"], each.get("value") or ",".join(each.get("values", ()))
        yield from _fields([each["component"]] if "component" in each else each.get("components", ()))
