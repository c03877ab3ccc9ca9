from types import SimpleNamespace

import pytest

from bot.app import create_bot
from bot.domain.shards import Shards
from bot.store.sqlite.locks import Claimed, claim
from cogs.core.discord_rate_limits import RequestPacer
from tests.ops.helpers import begin, free_port, get, play, texts
from tests.support.loopback_discord import CHANNEL, GUILD


def test_two_shards_share_a_folder_and_each_plays_and_reports_its_own_servers(
    start, discord, model, tmp_path
):
    discord.channels[CHANNEL + 1] = GUILD + 2**22
    ports = [free_port(), free_port()]

    def shard(number):
        return start(
            LONGTALE_SHARD_COUNT="2", LONGTALE_SHARD_IDS=str(number), LONGTALE_HEALTH_PORT=str(ports[number])
        )

    with shard(0) as first, shard(1) as second:
        for bot, number in ((first, 0), (second, 1)):
            bot.wait_until(lambda number=number: (number, 2) in discord.shards)
        for channel in discord.channels:
            begin(first, discord, channel)
            play(first, discord, model, f"Reply in {channel}.", channel)
        for channel in discord.channels:  # two trackers that are alike in all but their channel
            discord.command("Ana", "sheet create", channel, name="Mira")
            first.wait_until(
                lambda channel=channel: any(
                    f"/{channel}/messages/pins" in path for _, path in discord.requests
                )
            )
        for port in ports:
            first.wait_until(lambda port=port: get(port, "/readyz")[0] == 200)
            assert get(port, "/healthz")[0] == 200
            metrics = get(port, "/metrics")[1]
            assert "longtale_tables 1.0" in metrics
            assert 'longtale_model_calls_total{model="claude-sonnet-5-6",outcome="ok"} 1.0' in metrics
        with pytest.raises(Claimed, match=r"as shard \d of 2"), claim(tmp_path / "data", Shards()):
            pass
    assert [texts(discord, channel) for channel in discord.channels] == [
        [f"Reply in {channel}."] for channel in discord.channels
    ]
    assert sum(method == "PUT" and path.endswith("/commands") for method, path in discord.requests) == 1
    assert "Traceback" not in first.output + second.output


@pytest.mark.settings(shard_count=4, shard_ids=[1], monthly_usd=100, server_monthly_usd=30)
def test_a_process_has_its_share_of_the_bots_cap_and_requests(settings):
    bot = create_bot(settings)
    assert [cap.usd for cap in bot.game.house.purse.caps("1")] == [30, 25]
    assert bot.pace.per_second == 12.5


@pytest.mark.parametrize(
    ("count", "number", "overlaps"), [(2, 0, False), (2, 1, True), (4, 3, True), (4, 2, False), (3, 0, True)]
)
def test_a_claim_is_refused_if_any_server_could_be_anothers(tmp_path, count, number, overlaps):
    with claim(tmp_path, Shards(2, (1,))):
        try:
            with claim(tmp_path, Shards(count, (number,))):
                assert not overlaps
        except Claimed:
            assert overlaps


async def test_requests_past_the_limit_wait_and_extras_give_way_first(monkeypatch):
    waits = []

    async def wait(seconds):
        waits.append(round(seconds, 2))

    monkeypatch.setattr("cogs.core.discord_rate_limits.time", SimpleNamespace(monotonic=lambda: 100))
    monkeypatch.setattr("cogs.core.discord_rate_limits.asyncio", SimpleNamespace(sleep=wait))
    pace, had_room = RequestPacer(10), 0
    for _ in range(21):
        had_room += pace.has_room
        await pace.take_turn()
    assert waits == [1.05] * 10 + [2.1]
    assert had_room == 6
