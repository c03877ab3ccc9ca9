import pytest

from bot.engine.party.move_filter import in_character, is_aside


@pytest.mark.parametrize(
    "text",
    [
        "((sorry, late))\nI cast off.",
        "((brb)) I cast off.",
        "((brb))I cast off.",
        "((a)) I cast off. ((b))",
        "I cast ((is that a word?)) off.",
        "I cast off ((at last)).",
        "((sorry :) it was (very) late)) I cast off.",
        "((I think so (maybe))) I cast off.",
        "((one ((two)) three)) I cast off.",
        "((two\nlines))\nI cast off.",
        "（（等一下）） I cast off.",
        "*((brb))* I cast off.",
        "-# ((brb))\nI cast off.",
        "||((a secret))||\nI cast off.",
        "[OOC: back now] I cast off.",
        "(ooc: back now) I cast off.",
        "I cast off.\n// is that allowed?",
    ],
)
def test_a_closed_aside_hides_only_itself(text):
    assert (in_character(text), is_aside(text)) == ("I cast off.", False)


@pytest.mark.parametrize(
    "text",
    [
        "((brb",
        "((a)) ((b))",
        "((brb)) (afk)",
        "((brb))!",
        "**((brb))**",
        "((OOC)) hi all",
        "[ooc] hi",
        "// a\nb",
        "(hm)",
    ],
)
def test_a_post_that_is_all_aside(text):
    assert (in_character(text), is_aside(text)) == ("", True)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "?roll 1d20",
            "?Roll d20",
            ".r 2d6",
            ".r2d6",
            "$roll d20",
            "-roll 4dF",
            "~r d%",
            ">roll 2d6 for luck!",
        ),
        *("?help", ".init next", ";;play some tavern music", "%rank", "k!daily", "tb!list", "+rep Ana"),
        *("((oops)) !roll d20", "https://example.org/a", "<https://example.org/a>\n||http://example.org/b||"),
        "https://example.org/a ((look))",
    ],
)
def test_commands_to_other_bots_and_bare_links_are_no_moves(text):
    assert in_character(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        *("...I wait", "...and then", "..what", "?", "?!", "??? what", "?Who goes there", "?what was that?"),
        *(
            ".and then I run for it",
            "$5 is all I have",
            "-No. Never.",
            "-hello there",
            "~sighs~",
            "> look",
            "+1",
        ),
        *(
            "oh!what a mess",
            "I roll 2d6 down the hill",
            "The sign reads https://example.org",
            "(quietly) I go in",
        ),
        "I weep :((( and leave",
    ],
)
def test_prose_that_begins_like_one_is_a_move(text):
    assert in_character(text) == text
