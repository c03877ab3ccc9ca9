import ast
from functools import cache
from pathlib import Path

from cogs.ui.controls import view_of

COGS = Path(__file__).parents[2] / "cogs"


@cache
def sources():
    """Each module's syntax tree, by its path in `cogs`. The wrappers for released names are left out."""
    paths = (each for each in COGS.rglob("*.py") if each.name != "compat.py")
    return {each.relative_to(COGS).as_posix(): ast.parse(each.read_bytes()) for each in paths}


def files_where(is_found):
    return {path for path, tree in sources().items() if any(map(is_found, ast.walk(tree)))}


def files_using(*names):
    """Those that read a variable or an attribute of any of these names."""
    return files_where(lambda node: (getattr(node, "id", None) or getattr(node, "attr", None)) in names)


async def post(room, *items):
    """A message of the bot's with these components."""
    sent = await room.bot.get_channel(room.channel.id).send("A panel.", view=view_of(*items))
    return next(each for each in room.posts if each.id == sent.id)


def arguments(message, name):
    """The label and the argument of each of a control's buttons."""
    buttons = (each for row in message.components for each in row.children if hasattr(each, "label"))
    return [
        (each.label, each.custom_id.split(":", 3)[3])
        for each in buttons
        if each.custom_id.split(":")[2] == name
    ]
