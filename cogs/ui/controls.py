"""Buttons, selects and forms that carry all they need in their id, so they work after a restart."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import discord

from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.table import open_forms
from bot.engine.table.house import House
from bot.engine.table.table import Server, Table
from bot.engine.text import clip
from cogs.core.admission import DEFAULT, Admission, admit_control, admit_interaction
from cogs.core.client import Interaction
from cogs.core.lookups import person_of
from cogs.ui.acknowledging import response_of

Item = discord.ui.Item[Any]
Owner = Table | None  # None for a control of the whole server
_PREFIX = "lt"
MAX_CHOICES = 25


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
    """A button pressed, a choice made or a form sent, for a control that belongs to no campaign."""

    interaction: Interaction
    server: Server
    person: Person
    argument: str
    chosen: Sequence[str]
    fields: dict[str, str]

    @property
    def house(self) -> House:
        """What all the bot's tables share."""
        return self.interaction.client.game.house


Handler = Callable[[Press], Awaitable[None]]
ServerHandler = Callable[[ServerPress], Awaitable[None]]
HandlerT = TypeVar("HandlerT", Handler, ServerHandler)


@dataclass(frozen=True, slots=True)
class Control:
    """Makes components that lead to one handler. Posted messages hold its name, so never rename one."""

    name: str
    admits: Admission = DEFAULT
    hands_back: Collection[str] | None = None  # the fields that its form gives back if refused; None is all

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
        """Make a button, whose handler gets `argument` back as text."""
        custom_id = self.id(table, argument)
        return discord.ui.Button(
            label=clip(label, 80), custom_id=custom_id, style=style, emoji=emoji, disabled=disabled, row=row
        )

    def select(
        self,
        table: Owner,
        placeholder: str,
        options: Iterable[discord.SelectOption],
        argument: object = "",
        *,
        most: int = 1,
    ) -> Item:
        """Make a select, whose handler gets the choice, or up to `most` of them, in `chosen`."""
        return discord.ui.Select(
            custom_id=self.id(table, argument),
            placeholder=placeholder,
            options=list(options),
            max_values=most,
        )

    def member_select(self, table: Table, placeholder: str) -> Item:
        """Make a select of the server's members, whose handler gets an id in `chosen`."""
        return discord.ui.UserSelect(custom_id=self.id(table, ""), placeholder=placeholder)

    def form(
        self, table: Owner, title: str, fields: Iterable[Item], argument: object = ""
    ) -> discord.ui.Modal:
        """Make a form, whose handler gets what was typed in `fields`."""
        form = discord.ui.Modal(title=clip(title, 45), custom_id=self.id(table, argument))
        for each in fields:
            form.add_item(each)
        form.stop()
        return form

    def id(self, table: Owner, argument: object) -> str:
        """Make the custom id that carries the branch, the name and the argument. At most 100 characters fit."""
        custom_id = f"{_PREFIX}:{table.branch.id if table else ''}:{self.name}:{argument}"
        if len(custom_id) > 100:
            raise ValueError(f"the argument of {self.name} does not fit in a custom id")
        return custom_id


_controls: dict[str, Control] = {}
_handlers: dict[str, Handler] = {}
_server_handlers: dict[str, ServerHandler] = {}


def control(
    name: str, *, admits: Admission = DEFAULT, hands_back: Collection[str] | None = None
) -> Callable[[Handler], Control]:
    """Declare a campaign's button, select or form: the decorated handler becomes the `Control` that makes it."""
    return partial(_register, _handlers, Control(name, admits, hands_back))


def server_control(
    name: str, *, admits: Admission = DEFAULT, hands_back: Collection[str] | None = None
) -> Callable[[ServerHandler], Control]:
    """Declare a button, select or form that belongs to no campaign, as `control` does for one that does."""
    return partial(_register, _server_handlers, Control(name, admits, hands_back))


def _register(handlers: dict[str, HandlerT], declared: Control, handler: HandlerT) -> Control:
    if declared.name in _controls:
        raise ValueError(f"there is already a control named {declared.name}")
    _controls[declared.name], handlers[declared.name] = declared, handler
    return declared


def control_names() -> set[str]:
    """List the name of every control that has been declared."""
    return set(_controls)


def control_named(name: str) -> Control:
    """Find what a control declares. An unknown name has the defaults."""
    return _controls.get(name) or Control(name)


def view_of(*items: Item) -> discord.ui.View:
    """Put components together for a message."""
    view = discord.ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    # discord.py keeps every live view in memory; `dispatch` needs none.
    view.stop()
    return view


def option(label: str, value: str, description: str = "", *, chosen: bool = False) -> discord.SelectOption:
    """Make one choice of a select, cut to Discord's limits."""
    return discord.SelectOption(
        label=clip(label, 100), value=value, description=clip(description, 100) or None, default=chosen
    )


def text_field(
    name: str, label: str, value: str = "", *, hint: str = "", limit: int = 4000, required: bool = False
) -> Item:
    """Make a form's text box, of several lines if its limit is over 200 characters."""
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
    """Find the branches that a message's controls belong to."""
    ids = (
        getattr(each, "custom_id", None) or ""
        for row in message.components
        for each in getattr(row, "children", ())
    )
    owners = (each.split(":")[1] for each in ids if each.startswith(f"{_PREFIX}:"))
    return {int(each) for each in owners if each}


async def dispatch(interaction: Interaction) -> None:
    """Admit the use of a component or form and run its handler, if it is one of ours."""
    data: dict[str, Any] = dict(interaction.data or {})
    if not is_ours(interaction):
        return
    _, branch_id, name, argument = data["custom_id"].split(":", 3)
    admission, fields = control_named(name).admits, dict(_fields(data.get("components", ())))
    given = (person_of(interaction.user), argument, data.get("values", ()), fields)
    if branch_id:
        table = await admit_control(interaction, admission, int(branch_id))
        await _run(_handlers[name], Press(interaction, table, *given), data["custom_id"])
    else:
        await admit_interaction(interaction, admission)
        server = await interaction.client.game.server(str(interaction.guild_id))
        await _server_handlers[name](ServerPress(interaction, server, *given))


def text_to_hand_back(interaction: Interaction) -> list[str]:
    """Read the fields that a form of ours gives back when it is refused. Any other interaction has none."""
    if not is_ours(interaction):
        return []
    data: dict[str, Any] = dict(interaction.data or {})
    wanted = control_named(data["custom_id"].split(":")[2]).hands_back
    return [text for name, text in _fields(data.get("components", ())) if wanted is None or name in wanted]


async def _run(handler: Handler, press: Press, custom_id: str) -> None:
    table, person = press.table, press.person
    if await open_forms.was_rewound(table, person, custom_id, _words_of(custom_id)):
        raise LongtaleError(
            "The story was taken back while that was open, so it is out of date. Open it again."
        )
    await handler(press)
    if form_id := response_of(press.interaction).form_id:
        await open_forms.note_opened(table, person, form_id, _words_of(form_id))


def _words_of(custom_id: str) -> list[str]:
    """Split a custom id's argument at its colons."""
    return custom_id.split(":")[3:]


def _fields(components: Iterable[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    for each in components:
        if "custom_id" in each:
            yield each["custom_id"], each.get("value") or ",".join(each.get("values", ()))
        yield from _fields([each["component"]] if "component" in each else each.get("components", ()))
