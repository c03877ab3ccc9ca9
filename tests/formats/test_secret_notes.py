"""What a note keeps from players becomes hidden files, and none of it is lost."""

import pytest

from bot.domain.people import EVERYONE
from bot.formats.recognise import read_bundle
from tests.formats.samples import bring, files_of
from tests.formats.test_notes import called_by

HEADINGS = [
    *("Secret Identity", "The Secret", "Secrets & Lies", "GM only - do not share", "GM Only: the truth"),
    *("🔒 DM's notes", "What the players don't know", "Hidden agenda", "The flood (private)", "The Truth"),
]
PASSAGES = [
    *(f"## {heading}\nArson.\n## Looks" for heading in HEADINGS),
    "## GM only: arson at the mill\n## Looks",
    "**Secrets**\nOne.\n\n**The mill**\nArson.\n\n**Looks**",
    "**Secrets**\n### The mill\nArson.\n# Looks",
    "__GM only:__\n- Arson\n## Looks",
    "SECRETS\nArson.\nLooks:",
    "**Secret:** One,\nand arson.\n",
    "- Secret: one\n  - arson\n- Age: 40",
    "Secrets:\n- Goal: arson\n\n**Looks**",
    "He likes ||arson|| and eels.",
    "||One.\n\nArson.||",
    "| Hobby | ||arson|| |",
    "He fishes (GM note: arson) a lot.",
]


def public_text(bundle):
    return " ".join(f"{each.name} {each.aliases} {each.text}" for each in bundle.files if not each.hidden)


@pytest.mark.parametrize("title", ["", "# Tam Reed\n"])
@pytest.mark.parametrize("passage", PASSAGES)
def test_a_secret_is_hidden_and_what_is_round_it_is_not(passage, title):
    text = f"{title}He rows.\n## Past\nPoor.\n{passage}\nTall."
    bundle = read_bundle(text.encode(), "Tam Reed.md")
    public = public_text(bundle)
    assert "arson" not in public.lower()
    assert all(each in public for each in ("He rows.", "Poor.", "Tall."))
    assert "arson" in called_by("Tam Reed", text, "Tam Reed.md").lower()
    assert "hidden from players: “" in str(bundle.remarks)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("GM_notes.md", "## Tam Reed\nArson."),
        ("Secrets.md", "## People\n### Tam Reed\nArson."),
        ("Tam Reed - DM notes.txt", "Arson."),
        ("Secrets of Tam Reed.md", "Arson."),
        ("a.md", "# Tam Reed (GM only)\nArson."),
        ("Tam Reed.md", "---\ntags: [npc, gm-only]\n---\nArson."),
        ("Tam Reed.md", "---\nhidden: true\n---\nArson."),
        ("a.md", "**GM ONLY**\n# Tam Reed\nArson."),
        ("a.md", "||Arson.||\n# Tam Reed\n||Twice.||"),
        ("notes.txt", "Secrets\n\nTam Reed\nArson."),
    ],
)
def test_a_note_that_is_all_secret_is_all_hidden(name, text):
    assert public_text(read_bundle(text.encode(), name)) == ""
    assert "Arson." in called_by("Tam Reed", text, name)


@pytest.mark.parametrize(
    "text",
    [
        "## Hidden Valley\nGreen.",
        "## Private Hobb\nGreen.",
        "## The Secretary\nGreen.",
        "## Summary (no spoilers)\nGreen.",
        "He keeps no secret for long.\n- a secret door",
        "|a||b|\n|c||d|",
    ],
)
def test_what_only_resembles_a_secret_is_public(text):
    assert [each.hidden for each in read_bundle(text.encode(), "Vale.md").files] == [False]


async def test_the_gm_reads_a_spoiler_in_its_sentence_and_the_host_hears_what_was_hidden(game):
    _, report = await bring(game, b"His name is ||Hob||.\n## Secret Garden\nRoses.", "Tam Reed.md")
    await game.play("I hail Tam Reed.")
    assert "His name is ||Hob||." in game.prompt
    assert [each.text for each in await files_of(game.table, EVERYONE)] == ["His name is …."]
    assert "“Tam Reed: Secrets” and “Secret Garden”" in str(report.remarks)
