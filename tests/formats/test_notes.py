"""Notes as people keep them: about one subject or many, with comments, secrets and loose lines."""

import pytest

from bot.domain.name_matcher import KeyIndex
from bot.domain.people import EVERYONE
from bot.formats.recognise import read_bundle
from tests.formats.samples import bring, files_of


def called_by(words, text, name):
    """The text of the files that the words would bring into the prompt."""
    files = read_bundle(text.encode(), name).files
    index = KeyIndex((key, each.text) for each in files for key in (each.name, *each.aliases))
    return "\n".join(sorted(index.find(words)))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Tam Reed.md", "## Appearance\nTall.\n## Plot hooks\nIn debt."),
        ("Tam_Reed.md", "# Appearance\nTall.\n# Plot hooks\nIn debt."),
        ("Tam Reed (1).md", "Tall.\n## Plot hooks\nIn debt."),
        (f"Tam Reed {'0a' * 16}.md", "## Aussehen\nTall.\n## Schulden\nIn debt."),
        ("Tam Reed.md", "# The ferryman\nTall.\n## Plot hooks\nIn debt."),
        ("draft.md", "# Tam Reed\n## Appearance\nTall.\n## The flood\n### Losses\nIn debt."),
        ("draft.md", "# Tam Reed\nTall.\n## Items\nIn debt."),
        ("draft.md", "---\ntitle: 'Tam Reed'\n---\n## Appearance\nTall.\n## Plot hooks\nIn debt."),
        ("Untitled.md", "---\nAliases:\n  - Tam Reed\n---\n## Appearance\nTall.\n## Plot hooks\nIn debt."),
        ("notes.txt", "TAM REED\n\nAppearance:\nTall.\n\nPlot hooks:\nIn debt."),
        ("notes.txt", "Wren\nShort.\n\nTam Reed\nTall.\n\nPlot hooks\nIn debt."),
        ("notes.md", "# Wren\n## Tithes\nShort.\n# Tam Reed\nTall.\n## Tithes\nIn debt."),
    ],
)
def test_a_note_answers_to_its_subject_whatever_its_headings(name, text):
    found = called_by("I look for Tam Reed.", text, name)
    assert ("Tall." in found, "In debt." in found, "Short." in found) == (True, True, False)
    assert called_by("A draft of notes on appearance, items, tithes and plot hooks.", text, name) == ""


def test_a_note_on_several_things_keeps_them_apart():
    text = "# Saltmarsh\n## History\nFlooded.\n## Wren\nNets.\n## The Key\nBrass."
    assert [called_by(name, text, "a.md") for name in ("Wren", "the key")] == ["Nets.", "Brass."]
    assert called_by("Saltmarsh", text, "a.md") == "Brass.\nHistory:\nFlooded.\nNets."


def test_the_title_of_a_gazetteer_does_not_call_up_all_of_it():
    text = "# Saltmarsh\n" + "".join(f"## Farm {n}\nIt has {n} cows.\n" for n in range(100))
    assert called_by("Saltmarsh", text, "a.md").count("cows") == 12
    assert called_by("Farm 99", text, "a.md") == "It has 99 cows."


async def test_the_gm_reads_a_note_and_players_read_none_of_its_secrets(game):
    text = "---\naliases: [the ferryman]\n---\n## Looks\nTall.\n## Secrets (GM only)\n### The flood\nHe caused it."
    _, report = await bring(game, text.encode(), "Tam Reed.md")
    await game.play("I hail the ferryman.")
    assert "Tall." in game.prompt and "He caused it." in game.prompt
    assert [(each.name, each.text) for each in await files_of(game.table, EVERYONE)] == [
        ("Tam Reed", "Looks:\nTall.")
    ]
    assert "hidden from players" in str(report.remarks)


@pytest.mark.parametrize(
    "comment",
    [
        "%% arson %%",
        "%%\n## Arson\narson\n%%",
        "%% arson, never closed",
        "<!-- arson\n\n# arson -->",
        "[//]: # (arson)",
        "> [!secret]- Later\n> arson",
    ],
)
def test_a_comment_is_left_out_and_reported(comment):
    bundle = read_bundle(f"# Tam\nTall.\n{comment}\n".encode(), "a.md")
    assert [(each.name, each.text) for each in bundle.files] == [("Tam", "Tall.")]
    assert [name.split(",")[0] for name in bundle.left_out] == ["Comments"]


@pytest.mark.parametrize(
    "text",
    [
        "Tam wants his oar back\n\nThe ford is out\n\nAsk about the bell\n\nIt rang twice.",
        "Tam wants his oar back\nThe ford is out\nAsk about the bell",
        "Buy rope\n\nSell eels\n\nRest",
        "Rope\n\nOil\n\nBread",
        "Rope",
        "# Tam wants his oar back\n# The ford is out",
    ],
)
def test_jotted_lines_are_all_kept_as_text(text):
    bundle = read_bundle(text.encode(), "jottings.txt")
    (file,) = bundle.files
    assert file.text.split() == text.replace("#", "").split()
    assert not bundle.left_out


def test_a_heading_in_sentence_case_is_still_a_heading():
    bundle = read_bundle(b"The old mill\nIt burned.\n\nThe new mill\n\nIt has not.", "notes.txt")
    assert {each.name: each.text for each in bundle.files} == {
        "The old mill": "It burned.",
        "The new mill": "It has not.",
    }


@pytest.mark.parametrize(
    "front",
    ["name: <% tp.file %>: [", "name: " + "[" * 3000, "name: {a: b}"],
    ids=["template", "deep", "object"],
)
def test_front_matter_that_names_nothing_does_not_stop_the_import(front):
    assert called_by("Tam", f"---\n{front}\n---\nTall.", "Tam.md") == "Tall."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(
            ("draft.md", f"# {title}\n## Looks\nTall.")
            for title in ("Tam Reed (NPC)", "🐟 Tam Reed", "Tam Reed, the ferryman", "NPC: Tam Reed [dead]")
        ),
        ("draft.md", '# Tam "Oars" Reed the Ferryman\nTall.'),
        *(
            (f"{stem}.md", "## Looks\nTall.")
            for stem in (
                "NPC_-_Tam_Reed",
                "Tam Reed notes",
                "Notes on Tam Reed",
                "npc-tam-reed-v2",
                "TamReed",
            )
        ),
        ("Tam Reed.md", "## Items\n\n## The flood\nTall."),
        ("Tam Reed.md", "## Items\n### Oar\nTall."),
        ("Tam Reed.md", "## Looks\nThin.\n## People\n### Wren\nA friend.\n## The flood\nTall."),
        (
            "Tam Reed.md",
            "## Items\n" + "".join(f"### Oar {n}\nOak.\n" for n in range(20)) + "## Flood\nTall.",
        ),
        ("draft.md", "# Tam Reed\nHe rows.\n# Looks\nTall."),
        ("scratch.md", "# Tam Reed\n# Looks\nThin.\n# The flood\nTall."),
        ("notes.md", "# Wren\n# Looks\nShort.\n# Tam Reed (NPC)\n# Looks\n## Height\nTall."),
        ("notes.md", "## Wren\nShort.\n## 2. Tam Reed, the ferryman\nTall."),
    ],
)
def test_a_note_answers_to_the_name_within_its_title(name, text):
    found = called_by("I look for Tam Reed.", text, name)
    assert ("Tall." in found, "Short." in found) == (True, False)
    assert called_by("The dead NPC looks at a draft of my notes.", text, name) == ""
