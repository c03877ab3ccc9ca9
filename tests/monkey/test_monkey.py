import pytest

from tests.monkey.run import play


@pytest.mark.parametrize("seed", [1, 2])
async def test_the_eight_promises_hold_whatever_the_table_does(tmp_path, seed):
    seen = await play(tmp_path / "data", seed, 200)
    for each in (
        "whisper",
        "plans",
        "redo",
        "undo",
        "edit_move",
        "failed takes",
        "secrets checked",
        "chapters checked",
        "facts checked",
    ):
        assert seen[each], each


async def test_they_hold_as_the_seat_passes_between_a_person_and_the_bot(tmp_path):
    seen = await play(tmp_path / "data", 3, 300, with_human_gm=True)
    for each in (
        "gm_post",
        "edit_or_delete_gm_post",
        "gm_whisper",
        "confirm_offers",
        "hand_the_seat_to_the_bot",
    ):
        assert seen[each], each
