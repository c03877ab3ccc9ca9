import pytest

from bot.engine.party.table_talk import is_about_next_time, is_action, is_farewell, is_stopping, minutes_left


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("We have two hours", 120),
        ("we've got about 90 minutes tonight", 90),
        ("We’ve only got an hour and a half today, sorry!", 90),
        ("ok guys, we have 2.5 hours", 150),
        ("I only have half an hour left", 30),
        ("we have 2-3 hours", 120),
        ("we have an hour or two", 60),
        ("We have a couple of hours tonight :)", 120),
        ("we got 2h30", 150),
        ("we have two and a half hours to play", 150),
        ("we have forty-five minutes", 45),
        ("we have 20 more minutes", 20),
        ("I can play for 1 hour 15 mins", 75),
        ("we need to stop in 20 min", 20),
        ("let's play for another hour", 60),
        ("about 3 hours tonight", 180),
        ("((we have two hours))", 120),
        ("// 30 mins left", 30),
        ("ooc: heads up, I have to leave in 45 minutes, school run", 45),
        ("(we have like an hour)", 60),
        ("[OOC: we have two hours]", 120),
    ],
)
def test_a_time_limit_is_read(text, minutes):
    assert (minutes_left(text), is_stopping(text)) == (minutes, False)


@pytest.mark.parametrize(
    "text",
    [
        "that's it for tonight",
        "That’s all for today, folks!",
        "ok thats it for tonight, thanks all",
        "let's call it a night",
        "Let's call it a night, guys.",
        "shall we call it a night?",
        "I think we should call it a day",
        "let's stop here for today",
        "Let's wrap up",
        "time to wrap it up",
        "we're done for tonight",
        "let's end the session here",
        "let's pick this up next week",
        "good place to stop for tonight",
        "that's a wrap 🎬",
        "((let's stop here))",
        "// it's late, let's call it a night",
        "ooc: that's it for tonight",
    ],
)
def test_a_stop_is_recognised(text):
    assert (is_stopping(text), minutes_left(text)) == (True, None)


@pytest.mark.parametrize(
    "text",
    [
        "We have two hours before the tide turns",
        '"Let\'s call it a night," I say',
        '"We have two hours."',
        "*we have two hours*",
        "— Let's call it a night.",
        "Let's call it a night, I say, and blow out the candle",
        "Mira says let's call it a night",
        "let's stop here for the night",
        "let's stop here",
        "that's it",
        "we have two hours?",
        "((do we have two hours?))",
        "((that took two hours))",
        "ten minutes",
        "((ten minutes))",
        "We must leave in an hour",
        "we rest for two hours",
        "we have two horses",
        "we have 40 hours",
        "we have 0 minutes",
        "I wrap up the sword",
        "That's it for the goblins",
        "let's not call it a night",
        "we have " + "about " * 500 + "an hour",
        "",
    ],
)
def test_the_story_is_not_taken_for_either(text):
    assert (minutes_left(text), is_stopping(text)) == (None, False)


def test_what_is_typed_after_a_wrap_up_is_told_apart():
    assert all(map(is_farewell, ["thanks all, good night!", "gg", "That was fun, see you next week"]))
    assert not any(map(is_farewell, ['"Good night," I say', "thanks to Mira we escape"]))
    assert all(
        map(is_about_next_time, ["Next time: dragons", "more fights please", "I'd like more intrigue"])
    )
    assert all(map(is_action, ["I open the door", '"Who goes there?"', "*draws a sword*"]))
    assert not any(map(is_action, ["I want to meet the Margrave", "We should go upriver", "Dragons!"]))


def test_a_move_in_the_third_person_is_one_if_it_names_the_players_character():
    theirs = ["Merric Underbough", "(Ox)"]
    moves = ["Merric wraps his hands.", "merric underbough poles for town", "Ox follows"]
    wishes = ["Merric needs a better axe", "Merric Underbough wants a duel", "Nan turns traitor", "Merric"]
    assert [is_action(each, theirs) for each in (*moves, *wishes)] == [True] * 3 + [False] * 4
