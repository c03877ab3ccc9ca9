"""How an adventure's text is cut into parts and places, and where it starts."""

import pytest

from bot.domain.adventure import PASSAGES
from bot.engine.text import word_count
from tests.adventures.made_files import named, names, of_kind, read

SEEN = "> Nets hang from every beam, and the floor is slick with scales."


def prose(paragraphs, words=100, between="\n\n"):
    return between.join(" ".join(f"w{at}x{each}" for each in range(words)) + "." for at in range(paragraphs))


def starts(text):
    return [each.name for each in read(text).entries if each.is_start]


@pytest.mark.parametrize(
    "text", [prose(20), prose(20, between=" "), prose(200, 10, "\n"), prose(1, 2000)], ids=range(4)
)
def test_a_long_place_continues_in_parts_that_hold_all_of_it(text):
    first, *rest = of_kind(read(f"## Area 1: Hall\n\n{text}"), *PASSAGES)
    assert (first.kind, first.within, rest[0].name) == ("place", "", "Area 1: Hall (2)")
    assert {(each.kind, each.within) for each in rest} == {("part", first.key)}
    assert all(word_count(each.text) <= 600 for each in (first, *rest))
    assert " ".join(each.text for each in (first, *rest)).split() == text.split()


def test_unheaded_notes_are_parts_named_by_their_first_words():
    tale = read(prose(10))
    assert [(each.name, each.within) for each in tale.entries] == [
        ("w0x0 w0x1 w0x2 w0x3 w0x4 w0x5…", ""),
        ("w5x0 w5x1 w5x2 w5x3 w5x4 w5x5…", ""),
    ]
    assert (tale.title, tale.words) == ("tale", 1000)


def test_a_stressed_line_that_looks_like_a_heading_is_not_lost():
    tale = read("Gulls circle.\n\n**Never Open It**\n\n**The Next Day**\n\nIt rains all day.")
    assert [each.text for each in tale.entries] == ["Gulls circle.", "Never Open It", "It rains all day."]


def test_keys_differ_between_namesakes_and_files_and_not_between_readings():
    text = "## Notes\n\nOne.\n\n## Notes\n\nTwo."
    keys = [[each.key for each in read(text, name).entries] for name in ("a.md", "a.md", "b.md")]
    assert keys[0] == keys[1] and len({*keys[0], *keys[2]}) == 4


@pytest.mark.parametrize(
    ("written", "name", "aliases"),
    [
        ("## 3. Guard Room\n\nIt is cold.", "3. Guard Room", ("Guard Room",)),
        ("## A1. Gate\n\nIt is cold.", "A1. Gate", ("Gate",)),
        ("## Area 4: Pit (Dark)\n\nIt is cold.", "Area 4: Pit (Dark)", ("Pit (Dark)", "Pit")),
        ("**3. Guard Room.** It is very cold.", "3. Guard Room", ("Guard Room",)),
        ("3. **Guard Room:** It is very cold.", "3. Guard Room", ("Guard Room",)),
        ("B2. SUMP: It is very cold.", "B2. SUMP", ("SUMP",)),
        ("## Locations\n\n- **Gull Rock.** It is very cold.", "Gull Rock", ()),
        ("**Locations**\n\n**Gull Rock**\n\n**Mood:** Very cold indeed.", "Gull Rock", ()),
        ("## Orte\n\n### Möwenfels\n\nEs ist kalt.", "Möwenfels", ()),
        (f"## Gull Rock\n\n{SEEN}", "Gull Rock", ()),
        ("## Scene 2: The Old Mill\n\nIt is cold.", "Scene 2: The Old Mill", ("The Old Mill",)),
    ],
)
def test_a_place_is_known_by_its_key_its_heading_or_its_box(written, name, aliases):
    [place] = of_kind(read(f"# Low Tide\n\nGulls circle.\n\n{written}"), "place")
    assert (place.name, place.aliases, place.within) == (name, aliases, "")


@pytest.mark.parametrize(
    "written",
    [
        "## 1. Introduction\n\nHello.\n\n## 2. Bad Blood\n\nThe doors are shut.",
        "## Quests\n\n### 1. Kill the Boss\n\nDo so.\n\n### 2. Find Something\n\nDo so.",
        "## Rumours\n\n1. **Old Mill.** They say that it is haunted.",
        "## Contents\n\n**A1. Gate 4**\n\nA2. Hall 5",
        f"## Conclusion\n\n{SEEN}",
        "## Swimming\n\n> **Variant.** Anyone in armour sinks like a stone unless they are strong.",
    ],
)
def test_outlines_lists_and_sidebars_are_not_places(written):
    assert names(read(f"# The Sunken Tower\n\nGulls circle.\n\n{written}"), "place") == []


def test_rooms_that_are_run_in_after_plain_numbers_are_places():
    tale = read("""\
        THE TOMB OF KARG

        UPPER LEVEL

        1. ENTRY: The door is rotten, and hangs by a hinge.

        2. EMPTY: Nothing but dust is to be found here.

        3. A narrow stair goes down, and every step of it is wet.
        """)
    assert names(tale, "place") == ["1. ENTRY", "2. EMPTY", "3. A narrow stair goes…"]


def test_only_a_places_own_details_are_within_it():
    tale = read(f"""\
        # Low Tide
        ## The Old Mill
        It has two floors.
        ### 1. Loft
        {SEEN}
        #### Development
        The miller wakes.
        ### 2. Cellar
        It is wet.

        **Treasure**

        There is a pearl.
        ## Conclusion
        All is well.
        """)
    called = {each.key: each.name for each in tale.entries}
    assert {each.name: called.get(each.within) for each in of_kind(tale, *PASSAGES)} == {
        "The Old Mill": None,
        "1. Loft": None,
        "Development": "1. Loft",
        "2. Cellar": None,
        "Treasure": "2. Cellar",
        "Conclusion": None,
    }
    assert named(tale, "1. Loft").heading == "Low Tide › The Old Mill › 1. Loft"


@pytest.mark.parametrize(
    "heading",
    [
        "Start",
        "STRONG START",
        "2. Starting the Adventure",
        "Adventure Hook",
        "Scene 1: Ambush",
        "Einstieg",
        "Début",
    ],
)
def test_a_start_is_marked_by_its_heading(heading):
    assert starts(f"## Background\n\nLong ago.\n\n## {heading}\n\nA cart overturns in the road.") == [heading]


def test_the_surest_start_wins_and_advice_and_contents_are_none():
    advice = (
        "## Strong Start\n\nOpen each session with a strong start. For example, surprise your players.\n\n"
    )
    contents = "## Contents\n\n**Start**\n\n3\n\n"
    hooks = "## Hooks\n\nThe mayor sends for the party.\n\n"
    assert starts(contents + advice) == []
    assert starts(f"{contents}{advice}{hooks}## Opening Scene\n\nA cart overturns in the road.") == [
        "Opening Scene"
    ]


def test_a_start_with_no_text_of_its_own_is_its_first_part():
    assert starts("## Start\n\n### Ambush\n\nA cart overturns in the road.\n\n## End\n\nRest.") == ["Ambush"]
