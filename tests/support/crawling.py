"""Opens every screen that a member can reach, to look for a secret."""

import discord

from tests.state.helpers import text_of
from tests.support.channel import send_control

# Controls that only show something, by the start of their names.
READING = (
    "world",
    "inspect_",
    "recap_page",
    "card",
    "details",
    "scene",
    "sheet_page",
    "sheet_history",
    "adventure_",
    "handout",
    "subject_",
)
CHANGING = ("world_flag", "world_delete", "adventure_read", "adventure_remove", "adventure_later")


async def crawl(room, member, results, *, spoils=False):
    """The text of the channel and of these answers, and of all that their controls and menus lead to."""
    waiting, seen, tried = [*room.posts, *(it for each in results for it in messages_of(each))], [], set()
    while waiting:
        message = waiting.pop()
        seen.append(text_of(message))
        for control in (each for row in message.components for each in row.children):
            name = control.custom_id.split(":")[2]
            is_barred = not name.startswith(READING) or name.startswith(CHANGING) or control.disabled
            is_barred |= not spoils and "spoil" in (getattr(control, "label", None) or "").lower()
            for choice in getattr(control, "options", [None]):
                seen.append(f"{choice.label} {choice.description}" if choice else control.label or "")
                use = (control.custom_id, choice and choice.value)
                if not is_barred and use not in tried:
                    tried.add(use)
                    data = {
                        "custom_id": use[0],
                        "component_type": 3 if choice else 2,
                        "values": [use[1]] * bool(choice),
                    }
                    waiting += messages_of(
                        await send_control(room, member, discord.InteractionType.component, data)
                    )
    assert len(tried) > 20
    return "\n".join(seen)


def messages_of(result):
    return [each.message for each in (result.response, *result.followups) if each]
