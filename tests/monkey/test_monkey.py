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
    ):
        assert seen[each], each
