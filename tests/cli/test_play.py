import io

import pytest

from bot.cli import main
from tests.referee.helpers import check
from tests.support.model_server import Answer, HttpError, prompt_text


@pytest.fixture
def play(model, monkeypatch, capsys):
    monkeypatch.setenv("ANTHROPIC_API_KEY", model.key)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)

    def play(typed, *arguments):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        return main(["play", *arguments]), *capsys.readouterr()

    return play


def test_each_line_is_a_turn_and_the_story_goes_on_next_time(play, model):
    model.script("It opens.", "A hall.", "Stairs.")
    assert play("\ufeffI knock.\r\n\r\n((hm))\r\nI enter.", "--campaign", "The Keep")[:2] == (
        0,
        "It opens.\n\nA hall.\n\n",
    )
    assert play("I climb.\n", "--campaign", "the keep", "--as", "Zoë")[:2] == (0, "Stairs.\n\n")
    prompt = prompt_text(model.requests[-1])
    assert '<move by="Player">I knock.</move>' in prompt
    assert '<move by="Zoë">I climb.</move>' in prompt


def test_a_failed_turn_is_status_1_and_its_move_is_kept(play, model):
    model.script(*[HttpError(529)] * 3)
    status, out, err = play("I knock.\n")
    assert (status, out) == (1, "")
    assert "your moves are kept" in err
    assert play("/go\n")[0] == 0
    assert "I knock." in prompt_text(model.requests[-1])


def test_commands(play, model):
    model.script("Two doors.")
    status, out, err = play("/gm How many doors?\n/dance\n/help\n/quit\nNever read.\n")
    assert "Two doors." in out and "/recap" in out
    assert (status, err) == (1, "There is no /dance here. /help lists the commands.\n")
    assert len(model.requests) == 1


@pytest.mark.parametrize("typed", ["I knock.\n", "/gm How many doors?\n"])
def test_the_api_s_own_reason_is_shown(play, model, typed):
    model.script(HttpError(400, message="Your credit balance is too low."))
    assert "Your credit balance is too low." in play(typed)[2]
    model.workspace = "wrkspc_01Tale"
    assert "anthropic-workspace-id is required" in play(typed)[2]


def test_a_choice_is_taken_by_its_name(play, model):
    model.script(Answer(calls=[check("Player", "Prowl")]), "The roof is slick.", "Across.")
    status, told, _ = play("I cross the roof.\n/choose push\n", "--system", "action-pool")
    assert status == 0
    assert "to roll Prowl (risky, standard) · Roll, Push (2 Stress), Assist (1 Stress) or Back out]" in told
    assert "Across." in told
    assert "Stress 0 → 2" in told
