"""Subjects' pages, corrections and catching up in a channel, and a whisper that reaches nobody else's facts."""

import json

import pytest

from bot.engine.memory.facts import noting
from tests.facts.helpers import WITH_FACTS, is_for_facts
from tests.state.helpers import check_limits, choose, form_of, press, shown, submit, text_of
from tests.support.channel import labels
from tests.support.crawling import crawl
from tests.support.model_server import prompt_text
from tests.table.helpers import post_saying

pytestmark = WITH_FACTS
SECRET = "Zorvath"


@pytest.fixture(autouse=True)
def read_at_once(monkeypatch):
    monkeypatch.setattr(noting, "QUIET_SECONDS", 0)


@pytest.fixture
async def ferry(room, fact):
    await room.play("Who rows?", fact("Oskar is the ferryman.", aliases=["the ferryman"]))
    await room.play("And the key?", fact("Oskar keeps the key in his boot."))
    await room.play("Still?", fact("Oskar lost the key.", replaces="in his boot", claimed_by=""))
    await room.play("Pell?", fact("Pell hates Oskar.", others=["Oskar"], claimed_by="Hale"))
    return room


async def test_a_page_links_each_fact_to_its_message_and_shows_claims_and_what_changed(ferry):
    page = await ferry.slash("world", find="ferryman", by=ferry.ben)
    assert "boot" not in text_of(page)
    text = check_limits(await press(ferry.ben, page, "What changed")).replace("\xa0", " ")

    def link(number, said):
        return f"[turn {number}]({next(each for each in ferry.channel.history() if each.content == said).jump_url})"

    assert text.splitlines() == [
        "👤 Oskar",
        "*Also called the ferryman*",
        "",
        f"- Oskar is the ferryman. ({link(1, 'Who rows?')})",
        f"- Oskar lost the key. (since {link(3, 'Still?')})",
        f"  - *{link(2, 'And the key?').replace('turn', 'Turn')}: Oskar keeps the key in his boot.*",
        "",
        "**Elsewhere**",
        f"- Pell hates Oskar. (*according to Hale*; {link(4, 'Pell?')})",
        "Person",
    ]


async def test_a_subject_is_reached_by_completion_and_from_the_list(ferry):
    (choice,) = await ferry.ben.autocomplete(ferry.channel, "world", "find", "ferry")
    assert "Oskar lost" in text_of(await ferry.slash("world", find=choice["value"], by=ferry.ben))
    listed = await choose(ferry.ben, await ferry.slash("world", by=ferry.ben), "Facts")
    assert "Oskar lost" in text_of(await choose(ferry.ben, listed, "Oskar"))
    assert "no facts are about it" in text_of(await ferry.slash("world", find="Nobody"))


async def test_a_player_corrects_a_fact_and_strikes_one_out(ferry):
    form = await choose(ferry.ben, await ferry.slash("world", find="Oskar", by=ferry.ben), "lost the key")
    assert form_of(form)["text"] == "Oskar lost the key."
    page = await submit(ferry.ben, form, text="Oskar **sold** the key, @everyone.")
    assert r"- Oskar \*\*sold\*\* the key, @everyone. (*corrected by Ben*;" in text_of(page)
    assert "lost the key" not in text_of(page)
    page = await press(ferry.ben, page, "What changed")
    assert "~~Oskar lost the key.~~" in text_of(page)
    page = await submit(ferry.ben, await choose(ferry.ben, page, "is the ferryman"), text="", aliases="")
    assert "~~Oskar is the ferryman.~~ (*struck out by Ben*;" in text_of(page)
    assert "Also called" not in text_of(page)


async def test_the_longest_facts_are_paged_within_discords_limits_and_none_is_lost(room, fact):
    names = [f"{n}{'*' * 78}x" for n in range(6)]
    for round_ in range(3):
        said = [
            fact(
                f"Hoard {n}/{round_}:{'🐉_' * 140}",
                "Oskar",
                replaces=f"Hoard {n}/{round_ - 1}:",
                claimed_by=names[0],
                aliases=names,
            )
            for n in range(5)
        ]
        await import_said(room, said)
    page, seen = await press(room.ana, await room.slash("world", find="Oskar"), "What changed"), ""
    for _ in range(5):
        seen += check_limits(page)
        page = await press(room.ana, page, "Next ▶")
    assert all(f"Hoard {n}/2:" in seen for n in range(5))


async def import_said(room, said):
    chat = "\n".join(
        json.dumps({"turn": n, "narration": each})
        for n, each in enumerate(said, start=len(await room.turns()) + 1)
    )
    report = await room.slash("campaign import", file=("story.jsonl", chat.encode()))
    assert f"Noting the facts of {len(said)} earlier turns would cost" in text_of(report)
    return await press(room.ana, report, "Note the facts")


async def test_an_import_offers_facts_and_the_panel_offers_the_host_again(room, fact):
    chat = json.dumps({"turn": 1, "narration": fact("Oskar rows.")})
    await room.slash("campaign import", file=("story.jsonl", chat.encode()))
    panels = [
        await choose(each, await room.slash("world", by=each), "Facts") for each in (room.ben, room.ana)
    ]
    assert ["Catch up…" in labels(shown(each)) for each in panels] == [False, True]
    offer = await press(room.ana, panels[1], "Catch up…")
    assert "would cost under $0.01" in text_of(offer) and fact.asked == []
    await press(room.ana, offer, "Note the facts")
    assert "- Oskar rows. (turn\xa01)" in text_of(await room.slash("world", find="Oskar"))


@pytest.fixture
async def whispered(ferry, fact):
    """The whisper makes a subject, gives a known one a name, and replaces a public fact."""
    said = [
        fact(f"{SECRET} is a lich.", matters_when=[SECRET]),
        fact(
            f"Oskar gave the key to {SECRET}.",
            replaces="lost the key",
            aliases=[f"{SECRET}'s thrall", "Pell"],
        ),
    ]
    ferry.model.script(" ".join(said))
    await ferry.slash("whisper", text=f"I ask after {SECRET}.", by=ferry.cho)
    assert SECRET in fact.asked[-1]
    ferry.model.requests.clear()
    await ferry.play("I ask Oskar about the key and a lich.", fact("Oskar shrugs."), by=ferry.ben)
    return ferry


async def opened(room, member):
    results = [
        await room.slash("world", by=member, **each) for each in ({}, {"find": "Oskar"}, {"find": "Zorv"})
    ]
    results += [await room.slash("world", by=member, find=f"fact:{n}") for n in range(1, 9)]
    results.append(await room.slash("recall", by=member, question="Who has Oskar's key, and who is a lich?"))
    results.append(await member.context_menu(room.channel, "Inspect turn", post_saying(room, "Oskar shrugs")))
    completions = [
        await member.autocomplete(room.channel, "world", "find", each) for each in ("", "zor", "thrall")
    ]
    return f"{await crawl(room, member, results)}\n{completions}"


@pytest.mark.parametrize("who", ["ben", "ana", "max"])
async def test_a_planted_whisper_is_in_no_one_elses_facts(whispered, who):
    room = whispered
    assert "Oskar lost the key." in room.prompt.rpartition("<facts>")[2].partition("</facts>")[0]
    assert SECRET not in room.prompt.rpartition("<facts>")[2].partition("</facts>")[0]
    seen = await opened(room, getattr(room, who))
    assert "- Oskar lost the key." in seen and "👤 Pell" in seen
    assert SECRET not in seen
    scribes = [each for each in room.model.requests if "haiku" in each["model"]]
    assert any(map(is_for_facts, scribes)) and not all(map(is_for_facts, scribes))
    assert not [each for each in scribes if SECRET in prompt_text(each)]


async def test_the_whisperer_has_it_on_their_own_page(whispered):
    text = text_of(await whispered.slash("world", find="Pell", by=whispered.cho))
    assert f"- Oskar gave the key to {SECRET}. (*only you know this*; since turn\xa05)" in text
