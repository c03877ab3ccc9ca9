from tests.cli.test_play import play
from tests.evening.helpers import LETTER, giving, handout
from tests.support.model_server import prompt_text

__all__ = ["play"]


def test_an_evening_from_its_deadline_to_its_question(play, model):
    model.script("The gate opens.", "Night falls.", "Morning.")
    typed = "We have two hours\nI knock.\nthat's it for tonight\nyes\nDragons\n/evening move\n/recap\n"
    status, out, err = play(typed)
    assert status == 0
    assert "about 120 real minutes" in prompt_text(model.requests[0])
    said = ["Playing until", "Wrap up the evening?", "Noted for next time"]
    assert [err.count(each) for each in said] == [1, 1, 1]
    told = ["The gate opens.", "Night falls.", "The evening's end", "What do you want next time?", "Morning."]
    assert sorted(told, key=out.index) == told
    assert "The evening's end" not in play("/recap\n")[1]


def test_the_command(play):
    status, out, err = play("/evening\nI knock.\n/evening 45\n/evening on\n/evening soon\n/evening end\n")
    assert status == 1 and "The evening's end" in out
    assert all(each in err for each in ("has not begun", "Playing until", "no time limit", "Give a time"))


def test_asking_for_ones_answer_keeps_it(play):
    err = play("I knock.\n/evening end\n/evening next Dragons\n/evening next\n/evening next\n")[2]
    assert err.count("Your answer is: Dragons") == 2


def test_the_recap_goes_on_from_where_the_summary_stops(play, model):
    model.script(*[f"Door {n} opens." for n in range(1, 12)])
    play("I knock.\n" * 11)
    _, out, err = play("/recap\n")
    assert out.startswith("So far") and "Door 11" not in out
    assert "Since then" in err and "Door 11 opens." in err


def test_a_time_limit_alone_is_no_unanswered_move(play):
    assert play("We have two hours\n")[0] == 0


def test_handouts_are_printed_for_those_who_may_read_them(play, model, longtale):
    play("I wait.\n", "--as", "Ben")
    notes = (
        handout("Letter", LETTER),
        handout("Mine", "Apricot", to="Ana"),
        handout("His", "Quince", to="Ben"),
    )
    model.script(*giving(*notes))
    out = play("I read.\n/world\n/world his\n", "--as", "Ana")[1]
    assert "  | Burn this." in out and "Apricot" in out and "Quince" not in out
    assert "Quince" in play("/world his\n", "--as", "Ben")[1]
