import gzip
import json

import pytest

from bot.cli import main
from bot.domain.errors import LongtaleError
from bot.engine.transfer.importing.turns import PastMove, PastTurn, import_turns
from bot.formats.transcript import read_transcript
from bot.store.campaign import meta, past_turns

LINES = [
    {"turn": 1, "actions": [], "narration": "Rain falls on Åsgard.\u2028The gate is shut."},
    {"turn": 2, "actions": [{"speaker": "Mira", "text": "I knock."}], "narration": "A hatch opens."},
    {"turn": 3, "actions": [{"speaker": "Oren", "text": "Let us in!"}], "narration": ""},
]


def jsonl(lines, end="\n"):
    return "".join(json.dumps(line, ensure_ascii=False) + end for line in lines).encode()


@pytest.mark.parametrize(
    "data",
    [
        jsonl(LINES),
        gzip.compress(jsonl(LINES)),
        b"\xef\xbb\xbf" + jsonl(LINES, "\r\n\r\n"),
        jsonl(LINES, "\r"),
        jsonl(reversed(LINES)),
        jsonl({key: value for key, value in line.items() if value and key != "turn"} for line in LINES),
    ],
)
def test_a_transcript_reads_the_same_however_it_was_saved(data):
    assert read_transcript(data) == [
        PastTurn(1, (), "Rain falls on Åsgard.\u2028The gate is shut."),
        PastTurn(2, (PastMove("Mira", "I knock."),), "A hatch opens."),
        PastTurn(3, (PastMove("Oren", "Let us in!"),), ""),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\n", "no turns"),
        (jsonl(LINES)[:-9], "Line 3 is not valid JSON"),
        (gzip.compress(jsonl(LINES))[:-20], "cut short"),
        (jsonl(LINES).decode().encode("cp1252", "ignore"), "not UTF-8"),
        (jsonl([LINES[0], {"query": "who?"}]), "Line 2 is not a turn"),
        (jsonl([{"actions": [{"speaker": "Mira"}]}]), "actions.0.text"),
        (jsonl([LINES[0], LINES[0]]), "more than one turn 1"),
    ],
)
def test_a_bad_transcript_is_refused_with_its_cause(data, cause):
    with pytest.raises(LongtaleError, match=cause):
        read_transcript(data)


async def test_play_goes_on_from_imported_turns_and_a_second_import_adds_only_what_is_new(game):
    past = read_transcript(jsonl(LINES))
    assert await import_turns(game.table, past[:2]) == 2
    assert await import_turns(game.table, past) == 1
    assert await import_turns(game.table, past) == 0
    assert game.model.requests == []
    async with game.table.db.read() as sql:
        assert await meta.get(sql, "scribe_held") is True

    await game.play("I wait.", "The gate swings wide.")
    played = await game.turns()
    assert [(turn.number, turn.stamp) for turn in played] == [(1, 1), (2, 2), (3, 3), (4, 4)]
    assert '<move by="Mira">I knock.</move>' in game.prompt
    assert list(game.stage.shown.values()) == ["The gate swings wide."]


async def test_a_file_changed_in_the_middle_is_refused(game):
    await import_turns(game.table, read_transcript(jsonl(LINES)))
    with pytest.raises(LongtaleError, match="turn 2 is new or has changed"):
        await import_turns(
            game.table, read_transcript(jsonl([LINES[0], LINES[1] | {"narration": "No."}, LINES[2]]))
        )


async def test_an_import_that_fails_partway_adds_nothing(game, monkeypatch):
    add = past_turns.add

    async def fail_after_the_first_batch(sql, told):
        if told[0][0].number > 1:
            raise OSError
        await add(sql, told)

    monkeypatch.setattr(past_turns, "add", fail_after_the_first_batch)
    with pytest.raises(OSError):
        await import_turns(game.table, [PastTurn(n, (), "Rain.") for n in range(1, 300)])
    assert await game.turns() == []


def test_the_command_says_what_it_added(tmp_path, capsys):
    (tmp_path / "story.jsonl").write_bytes(jsonl(LINES))
    assert main(["import", "story.jsonl", "--campaign", "Gate", "--json"]) == 0
    assert json.loads(capsys.readouterr().out).items() >= {"cards": 0, "files": 0, "turns": 3}.items()
    assert main(["import", "missing.jsonl", "--campaign", "Gate"]) == 1
    assert "missing.jsonl cannot be read" in capsys.readouterr().err
