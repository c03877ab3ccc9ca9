"""The people, secrets, monsters and treasure that are found in an adventure's passages."""

import pytest

from tests.adventures.made_files import named, names, of_kind, read

BLOCK = "*Small fey, chaotic evil*\n\n**Armor Class** 13\n**Hit Points** 22 (5d6 + 5)\n**Speed** 30 ft."


def in_a_room(text):
    return read(f"# Low Tide\n\n## A1. Hall\n\n{text}")


def groups(tale):
    return [(each.name, each.count, *each.aliases) for each in of_kind(tale, "monster")]


@pytest.mark.parametrize(
    "cast",
    [
        "**Ada Voss:** She keeps the light.\n\n**Old Tam.** He mends nets.",
        "- Ada Voss - keeps the light\n- Old Tam (he/him): mends nets",
        "Ada Voss: keeps the light\nOld Tam: mends nets",
        "### ADA VOSS\n\nShe keeps the light.\n\n**Goal.** Rest.\n\n### Old Tam, Netmender\n\nHe mends nets.",
        "### Townsfolk\n\n**Ada Voss.** She keeps the light.\n\n**Old Tam.** He mends nets.",
        "| Name | Job |\n|---|---|\n| Ada Voss | keeps the light |\n| Old Tam | mends nets |",
    ],
)
def test_a_cast_is_read_in_any_layout(cast):
    ada, tam = of_kind(read(f"# Low Tide\n\n## Notable NPCs\n\n{cast}"), "person")
    assert (ada.name, tam.name) == ("Ada Voss", "Old Tam")
    assert "keeps the light" in ada.text and "nets" not in ada.text


def test_a_person_has_their_whole_description_and_the_names_that_are_only_theirs():
    tale = read("""\
        ## NPCs

        **Captain Ada Voss:** She keeps the light.

        She cannot swim.

        **Ideal.** Duty.

        **Piet Voss the Red Hand:** Her brother.
        """)
    ada, piet = of_kind(tale, "person")
    assert ada.text.endswith("She cannot swim.\n\n**Ideal.** Duty.") and ada.within == named(tale, "NPCs").key
    assert set(ada.aliases) == {"Ada Voss", "Ada", "Captain Voss", "Captain Ada"}
    assert set(piet.aliases) == {"Piet Voss", "Piet", "Red Hand"}


def test_people_who_are_introduced_in_passing_are_found_once():
    tale = in_a_room(
        "A dwarf named Brann sleeps here. Mira Oss (CG female elf) watches.\n\nThe dwarf named Brann snores.\n\n"
        "**Iron Door.** A man could not move it.\n\nLight - a single candle"
    )
    assert names(tale, "person") == ["Brann", "Mira Oss"]


def test_each_item_under_secrets_and_each_labelled_one_is_a_secret():
    tale = read("""\
        # Secrets of the Deep

        Gulls circle.

        ## GM Only

        Reveal these in any order:

        - The mayor lies.
          - He is paid to.
        - The well is dry.

        ## A1. Hall

        **Secret Door.** It is behind the arras.

        **Clue:** The ash is warm.
        """)
    assert [each.text for each in of_kind(tale, "secret")] == [
        "The mayor lies.\n  - He is paid to.",
        "The well is dry.",
        "The ash is warm.",
    ]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Three **wolves** (Ash, Old Grey and Nip) sleep.", [("wolf", 3, "Ash", "Old Grey", "Nip")]),
        (
            "Orla, a **bandit captain**, has two Red Hand **spies**.",
            [("bandit captain", 1, "Orla"), ("spy", 2)],
        ),
        ("**4 Skeletons** rise. The **skeletons** are slow.", [("Skeleton", 4)]),
        ("A pair of **swarms of bats** and 2d4 **zombies** are here.", [("swarm of bats", 2), ("zombie", 5)]),
        ("Two **mud hounds** attack. Two **crates** stand by.", [("mud hound", 2)]),
        ("Half a dozen goblin archers are asleep.", [("goblin archer", 6)]),
        ("An ogre named Grum snores.", [("ogre", 1, "Grum")]),
        ("Two guards attack at once.", [("guard", 2)]),
        ("**Creatures:** ghoul, rats x3", [("ghoul", 1), ("rat", 3)]),
        ("Inside are 3 mud men (AC 7, HD 2, hp 9).", [("mud man", 3)]),
        ("Zwei **Schlammhunde** greifen an.", [("Schlammhunde", 2)]),
        ("Two guards chat about a noble, and a rat runs by.", []),
        ("The statue of a griffon looms over three dead goblins and a goblin arrow.", []),
        ("The door (AC 15, HP 20) has a **spider web** on it, and a **trap** is hidden.", []),
        ("The roof was torn off by a troll.", []),
        ("> Two ogres are painted on the wall.", []),
    ],
)
def test_monsters_are_counted_and_named_and_doubtful_ones_left_out(text, found):
    assert groups(in_a_room(text)) == found


def test_a_summary_of_monsters_is_no_encounter():
    text = "# Tide\n\n**Monsters:** **ghouls** (3)\n\n## Summary\n\nTwo **ogres** attack.\n\n## Monsters\n\n- 3 ghouls"
    assert groups(read(text)) == []


def test_a_monster_keeps_the_authors_own_numbers():
    [ogre] = of_kind(in_a_room("An **ogre** sleeps. It is old. It has 20 hit points."), "monster")
    assert ogre.text == "An **ogre** sleeps. It has 20 hit points."
    [eel] = of_kind(
        read("They must fight.\nMud Eel x2\nHP 12\nAC 10\nBite +5 1d6\n\nThen they rest."), "monster"
    )
    assert (eel.name, eel.count, eel.text) == ("Mud Eel", 2, "Mud Eel x2\nHP 12\nAC 10\nBite +5 1d6")


@pytest.mark.parametrize(
    "appendix",
    [
        f"### Mud Sprite\n\n{BLOCK}\n\n### Actions\n\n***Claw.*** +4 to hit.",
        f"{{{{monster,frame\n## Mud Sprite\n{BLOCK}\n___\n### Actions\n***Claw.*** +4 to hit.\n}}}}",
        "___\n> " + f"## Mud Sprite\n{BLOCK}\n___\n### Actions\n***Claw.*** +4 to hit.".replace("\n", "\n> "),
    ],
    ids=["headings", "homebrewery", "gm-binder"],
)
def test_a_stat_block_is_a_monster_and_is_the_text_of_its_groups(appendix):
    tale = in_a_room(f"Two **mud sprites** play.\n\n## Appendix\n\n{appendix}")
    group, block = of_kind(tale, "monster")
    assert groups(tale) == [("mud sprite", 2), ("Mud Sprite", 1)] and group.text == block.text
    assert "Armor Class 13\nHit Points 22" in block.text and block.text.endswith("Claw. +4 to hit.")
    assert names(tale, "place") == ["A1. Hall"]


def test_a_stat_block_under_its_encounter_is_not_a_second_group():
    [goblins] = of_kind(
        in_a_room("**Enemies:** 5 goblins\n\n**Goblin (5)**\n\n- AC: 13\n- HP: 12 each"), "monster"
    )
    assert goblins.count == 5 and "HP: 12" in goblins.text


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("A chest holds 1,200 cp and 35 gp.", ["1,200 cp and 35 gp"]),
        ("She wears a jade comb worth 25 gp.", ["jade comb"]),
        (
            "Here are a *potion of greater healing* and a bag of holding.",
            ["potion of greater healing", "bag of holding"],
        ),
        ("He carries a compass (55gp).", ["compass"]),
        ("He wields a *+1 dagger* called *Wasp*.", ["Wasp"]),
        ("**Treasure.** A map of the fen.", ["A map of the fen"]),
        ("**Treasure.** None.", []),
        ("A bed costs 5 sp, and a ring of stones has 3 gold statues.", []),
    ],
)
def test_treasure_is_items_coins_and_valuables(text, found):
    assert names(in_a_room(text), "treasure") == found
