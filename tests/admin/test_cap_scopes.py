from bot.domain.money import CapScope
from bot.engine.limits.spend_caps import month_start
from bot.store.campaign import meta


async def test_caps_keep_their_released_fields(game):
    caps = game.table.house.purse.caps(game.table.server.id, game.table.campaign)
    assert [(cap.scope, cap.whose, cap.remedy) for cap in caps] == [
        (CapScope.CAMPAIGN, "This campaign's", "an admin raises it in `/campaign settings`"),
        (CapScope.SERVER, "This server's", "the operator raises LONGTALE_SERVER_MONTHLY_USD"),
        (CapScope.BOT, "The bot's", "the operator raises LONGTALE_MONTHLY_USD"),
    ]


async def test_a_warning_that_the_first_release_stored_is_not_given_again(game):
    table = game.table
    await game.play("I wait.")
    table.house.purse.count(table.server.id, table.campaign.id, 9)
    await table.save_campaign(monthly_usd=10)
    async with table.db.write() as sql:
        await meta.put(sql, "caps warned of", {"This campaign's": [month_start(game.now), 10]})
    await game.play("I wait on.")
    assert game.stage.notices == []
    await table.save_campaign(monthly_usd=11)
    await game.play("I still wait.")
    assert [each.text[:52] for each in game.stage.notices] == [
        "⚠️ This campaign's monthly spending cap is 82% used."
    ]
