import json

import pytest

from bot.domain.campaign import Options, Pace, Tone
from bot.domain.errors import LongtaleError
from bot.engine.limits.rate_limit import RateLimiter
from bot.engine.typed_numbers import read_count, read_dollars
from cogs.campaign.settings_list import settings_of
from tests.admin.helpers import OPUS, PLANS, SONNET, balance, change, choose, make_operator, shown, spend
from tests.support.channel import labels

CHANGES = {
    "system": ("dnd5e", "dnd5e"),
    "secret_monsters": ("True", True),
    "milestones": ("True", True),
    "enemy_numbers": ("True", True),
    "tone": ("grim", Tone.GRIM),
    "lethality": ("deadly", "deadly"),
    "reply_tokens": ("200", 200),
    "pace": ("rounds", Pace.ROUNDS),
    "round_hours": ("48", 48),
    "closed_table": ("True", True),
    "style": ("recent", "recent"),
    "context_tokens": (" 16,000 ", 16_000),
    "memory_depth": ("1.5k", 1500),
    "fact_tokens": ("1k", 1000),
    "auto_summary": ("False", False),
    "rewrite_chapters": ("True", True),
    "planner": ("False", False),
}


async def test_the_panel_shows_and_changes_every_setting(room):
    assert (
        set(CHANGES)
        == set(Options.model_fields) - {"scenario", "own_system", "human_gm", "gm_ids"}
        <= set(settings_of(room.table.house))
    )
    panel = (await room.slash("campaign settings")).response
    for key, (typed, value) in CHANGES.items():
        await change(room.ana, panel, key, typed)
        assert getattr(room.table.options, key) == value
    await change(room.ana, panel, "name", "The *Bell*")
    assert "at least 2,000" in shown(await change(room.ana, panel, "context_tokens", "12"))
    await change(room.ana, panel, "memory_depth", "")

    onlookers = await room.slash("campaign settings", by=room.ben)
    assert onlookers.response.components == []
    for words in (r"The \\*Bell\\*", "Grim", "2 days", "Closed table", "16,000 tokens", "every turn", SONNET):
        assert words in shown(onlookers)


@pytest.mark.settings(extra_models=[OPUS])
async def test_an_admin_sets_defaults_and_a_campaigns_model_and_cap(empty_room):
    room = empty_room
    panel = (await room.slash("admin", by=room.max)).response
    await room.max.click(panel, label="Defaults for new campaigns")
    for key, value in {"tone": "eerie", "model": OPUS, "monthly_usd": "$7,50"}.items():
        await change(room.max, panel, key, value)
    await room.restart()
    await room.slash("campaign start")
    await room.play("I knock.")
    assert (room.table.options.tone, room.table.campaign.monthly_usd) == (Tone.EERIE, 7.5)
    assert room.model.requests[-1]["model"] == OPUS

    panel = (await room.slash("admin", by=room.max)).response
    (settings,) = (await choose(room.max, panel, "admin_campaign", str(room.table.branch.id))).followups
    await change(room.max, settings, "model", SONNET)
    await change(room.max, settings, "monthly_usd", "")
    await room.play("I enter.")
    assert (room.model.requests[-1]["model"], room.table.campaign.monthly_usd) == (SONNET, None)


async def test_only_the_chosen_roles_host_and_play_and_only_in_the_chosen_channels(room):
    hosts, players = room.guild.create_role("Hosts"), room.guild.create_role("Players")
    dee = room.guild.add_member(room.env.create_user("Dee"), roles=[players])
    eve = room.guild.add_member(room.env.create_user("Eve"), roles=[hosts])
    den, lobby = room.guild.create_text_channel("den"), room.guild.create_text_channel("lobby")
    panel = (await room.slash("admin", by=room.max)).response
    await choose(room.max, panel, "host_roles", hosts)
    await choose(room.max, panel, "player_roles", players)
    await choose(room.max, panel, "channels", room.channel, den)

    assert "Only some roles may host" in shown(await dee.slash(den, "campaign start"))
    assert "Only some roles may host" in shown(await room.slash("campaign host", member=dee))
    assert "not played in this channel" in shown(await eve.slash(lobby, "campaign start"))
    assert "Begin" in shown(await eve.slash(den, "campaign start"))
    for actor in (room.ben, dee, room.ana):
        await room.play(f"{actor.name} knocks.", by=actor)
    assert [turn.moves[0].text for turn in await room.turns()] == ["Dee knocks.", "Ana knocks."]
    await room.play(f"{room.bot.user.mention} (( may I ask?", by=room.ben)
    assert "Only some roles may play" in room.told[-1]

    await choose(room.max, panel, "channels", den)
    await room.play("I knock again.")
    await room.play(f"{room.bot.user.mention} (( are you there?")
    assert "not played in this channel" in room.told[-1]
    assert (len(room.model.requests), await room.waiting()) == (2, [])
    assert "not played in this channel" in shown(await room.slash("act", action="I knock."))
    assert "has ended" in shown(await room.slash("campaign end"))


async def test_a_server_off_the_allow_list_is_told_so_and_costs_nothing(room):
    await room.play("I knock.")
    room.settings = room.settings.model_copy(update={"allowed_servers": [123]})
    await room.restart()
    await room.play("I knock again.")
    assert f"add {room.guild.id} to LONGTALE_ALLOWED_SERVERS" in shown(await room.slash("campaign start"))
    assert "not among them" in shown(await room.ana.click(room.posts[-1], label="Go on"))
    assert len(room.model.requests) == 1
    assert "Erased: 1 move" in await erase_own_moves(room, room.ana)


async def erase_own_moves(room, actor):
    privacy = (await actor.click((await room.slash("help", by=actor)).response, label="Privacy")).response
    await actor.click(privacy, label="Erase my moves…")
    return shown(await actor.click(privacy, label="Erase for good"))


@pytest.mark.settings(grace_days=14, privacy_url="https://example.org/privacy")
async def test_help_says_what_is_stored_and_a_player_erases_only_their_own_moves(room):
    await room.play("I knock.")
    await room.play("I follow.", by=room.ben)
    helped = await room.slash("help", by=room.ben)
    assert "stored on the operator's machine, and sent to a model server" in shown(helped)
    privacy = shown(await room.ben.click(helped.response, label="Privacy"))
    assert "14 days after it removes the bot" in privacy and "https://example.org/privacy" in privacy
    assert "Erased: 1 move" in await erase_own_moves(room, room.ben)
    await room.restart()
    assert [move.text for turn in await room.turns() for move in turn.moves] == ["I knock."]
    assert await room.waiting() == []

    folder = room.table.server.db.path.parent
    room.env.backend.remove_guild(room.guild.id)
    await room.env.settle()
    room.env.settle_timeout = 120  # simcord goes through the days a minute at a time
    await room.env.advance_time(13 * 86_400)
    assert folder.exists() and room.table is None
    await room.env.advance_time(86_400 + 1)
    assert not folder.exists()


async def test_with_no_configuration_nobody_sees_the_word_credits(room):
    await room.play("I knock.")
    seen = [json.dumps(each.to_dict(room.bot.tree)) for each in room.bot.tree.get_commands()]
    for command in ("help", "usage", "admin", "campaign settings", "context show", "context memory"):
        seen.append(shown(await room.slash(command, by=room.max)))
    length = await room.slash("context length", tokens=150_000)
    seen += [shown(length), shown(await room.ana.click(length.response, label="Reset"))]
    seen.append(shown(await room.ana.context_menu(room.channel, "Inspect turn", room.posts[-1])))
    panel = (await room.slash("campaign settings", by=room.max)).response
    for key in ("context_tokens", "model"):
        seen.append(shown(await choose(room.max, panel, "_pick", key)))
    assert "150,000 tokens" in seen[-5] and "64,000 tokens" in seen[-4]
    assert [each for each in seen if "credit" in each.lower()] == []


@pytest.mark.settings(plans=PLANS, metered_models={OPUS: 1})
async def test_the_operator_gives_plans_and_credits_and_a_host_leaves_a_metered_model(room):
    make_operator(room, room.max)
    assert "**patron**" in shown(await room.slash("operator plan", by=room.max, plan="patron", host=room.ana))
    granted = await room.slash(
        "operator credits", by=room.max, host=room.ana, amount=2, server=f" {room.guild.id}"
    )
    assert "2 credits" in shown(granted)
    assert "28,000 tokens" in shown(await room.slash("context length"))
    assert "would cost no credits" in shown(await room.slash("context show"))

    await change(room.max, (await room.slash("campaign settings", by=room.max)).response, "model", OPUS)
    await room.play("I knock.")
    notice = room.posts[-1]
    assert "2 credits: too few for a turn" in notice.content
    assert labels(notice) == [f"Switch to {SONNET}", "Try again"]
    await room.ana.click(notice, label=f"Switch to {SONNET}")
    assert (len(await room.turns()), await balance(room.table)) == (1, 2)


async def test_usage_leads_with_dollars_the_forecast_and_turns_left(room):
    await spend(room.table, 5, takes=50, saved=3.2)
    text = (await room.slash("usage", by=room.max)).response.embeds[0].description
    spent, forecast, left, _, per_turn = text.splitlines()
    assert spent == "**$5.00 spent** of this server's $25.00"
    assert forecast.startswith("**$27.14 forecast**") and "past the cap" in forecast
    assert left in ("**About 200 turns left**", "**About 199 turns left**")
    assert per_turn == "$0.10 a turn · caching saved $3.20"


@pytest.mark.settings(actions_per_minute=2)
async def test_a_flood_is_slowed_and_told_and_no_move_is_lost(room):
    for number in range(6):
        await room.play(f"Spam {number}.", by=room.ben)
    assert (len(await room.turns()), len(await room.waiting())) == (2, 4)
    assert sum("Ben, that is more than 2 moves in a minute" in each for each in room.told) == 1
    assert "Try again in" in shown(await room.slash("gm", by=room.ben, question="Well?"))
    await room.play(f"{room.bot.user.mention} (( well?", by=room.ben)
    assert "Try again in" in room.told[-1]

    await room.play("I knock.")
    assert (len(await room.turns()), await room.waiting()) == (3, [])
    await room.play("More spam.", by=room.ben)
    assert await room.waiting() == ["More spam."]
    await room.env.advance_time(61)
    assert await room.waiting() == []


def test_the_floodgate_forgets_players_who_have_gone_quiet():
    gate = RateLimiter(3)
    for second in range(1000):
        gate.request("1", str(second), second)
    assert len(gate._paces) <= 62


@pytest.mark.parametrize(
    "typed", ["16000", "16,000", "16.000", "16\u202f000", "16K", "１６０００", "16k tokens"]
)
def test_a_count_is_read_however_it_is_typed(typed):
    assert read_count(typed) == 16_000


@pytest.mark.parametrize(
    ("typed", "usd"), [("5", 5), ("$7.50", 7.5), ("7,5 USD", 7.5), (".5", 0.5), ("1,000", 1000)]
)
def test_dollars_are_read_however_they_are_typed(typed, usd):
    assert read_dollars(typed) == usd


@pytest.mark.parametrize("typed", ["lots", "-5", "nan", "1e9", "1.0000", "$", "€5", "9" * 30])
@pytest.mark.parametrize("read", [read_count, read_dollars])
def test_what_is_no_amount_is_refused(read, typed):
    with pytest.raises(LongtaleError, match="is not"):
        read(typed)
