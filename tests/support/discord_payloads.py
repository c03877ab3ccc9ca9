"""The objects Discord sends, with just the fields that discord.py requires."""

BOT_ID = 900_000_000_000_000_001
ADMINISTRATOR = "8"
EVERY_PERMISSION = str(2**53 - 1)
LONG_AGO = "2026-01-01T00:00:00+00:00"
MAY_READ_MESSAGES = 1 << 19


def user(user_id, name, bot=False):
    return {"id": str(user_id), "username": name, "discriminator": "0", "avatar": None, "bot": bot}


BOT = user(BOT_ID, "Longtale", bot=True)


def member(who):
    return {"user": who, "roles": [], "joined_at": LONG_AGO, "flags": 0, "permissions": EVERY_PERMISSION}


def application(may_read_messages):
    return {
        "id": str(BOT_ID),
        "name": "Longtale",
        "description": "",
        "icon": None,
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": user(1, "operator"),
        "verify_key": "",
        "flags": MAY_READ_MESSAGES if may_read_messages else 0,
    }


def channel(channel_id, guild_id):
    names = {"id": str(channel_id), "guild_id": str(guild_id), "name": "table"}
    return {**names, "type": 0, "position": 0, "permission_overwrites": []}


def thread(thread_id, guild_id, archived, private=False, locked=False):
    state = {
        "archived": archived,
        "locked": locked,
        "auto_archive_duration": 60,
        "archive_timestamp": LONG_AGO,
    }
    counts = {"message_count": 0, "member_count": 0, "owner_id": "1", "parent_id": "2"}
    return channel(thread_id, guild_id) | counts | {"type": 12 if private else 11, "thread_metadata": state}


def guild(guild_id, channel_ids):
    return {
        "id": str(guild_id),
        "name": "The Tavern",
        "owner_id": "1",
        "unavailable": False,
        "member_count": 1,
        "roles": [{"id": str(guild_id), "name": "@everyone", "permissions": ADMINISTRATOR}],
        "members": [member(BOT)],
        "channels": [channel(each, guild_id) for each in channel_ids],
    }


def message(message_id, channel_id, guild_id, author):
    return {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "guild_id": str(guild_id),
        "author": author,
        "member": member(author),
        "type": 0,
        "content": "",
        "timestamp": LONG_AGO,
        "edited_timestamp": None,
        **dict.fromkeys(("tts", "pinned", "mention_everyone"), False),
        **{key: [] for key in ("mentions", "mention_roles", "attachments", "embeds", "components")},
    }


def interaction(interaction_id, channel_id, guild_id, who, kind, data):
    return {
        "id": str(interaction_id),
        "token": f"token-{interaction_id}",
        "application_id": str(BOT_ID),
        "version": 1,
        "type": kind,
        "data": data,
        "guild_id": str(guild_id),
        "channel_id": str(channel_id),
        "channel": channel(channel_id, guild_id),
        "member": member(who),
        "app_permissions": EVERY_PERMISSION,
        "attachment_size_limit": 10 * 2**20,
    }


def command_data(command, options):
    """`command` is as typed after the slash, such as "campaign start"."""
    kinds = {str: 3, int: 4, bool: 5, float: 10}
    filled = [{"name": name, "type": kinds[type(value)], "value": value} for name, value in options.items()]
    name, *subcommands = command.split()
    for depth, subcommand in enumerate(reversed(subcommands), start=1):
        filled = [{"name": subcommand, "type": depth, "options": filled}]
    return {"id": "1", "name": name, "type": 1, "options": filled}
