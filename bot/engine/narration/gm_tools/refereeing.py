"""What the system's tools share: a board as the draft has left it, and a way to keep and report what came of it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial

from bot.domain.errors import LongtaleError
from bot.domain.people import Viewer
from bot.domain.results import Result, SheetChanged
from bot.domain.state import Tracker
from bot.engine.narration.gm_tools.tool import Draft
from bot.engine.state.changes import changes_between
from bot.engine.state.dice_seeds import roller_of
from bot.engine.state.editor import StateEditor
from bot.engine.state.referee import calls, offers, standing
from bot.engine.state.referee.board import Board, Pieces
from bot.engine.state.referee.corrections import Played
from bot.engine.state.referee.stored_board import is_warned, made_whole, read_board, save_changes
from bot.engine.state.sheets import characters
from bot.engine.text import escape
from bot.engine.wording.changes import changes_text
from bot.engine.wording.display import headline
from bot.engine.wording.results import result_lines, without_repeats
from bot.store.campaign import entities, turns

_NEWS = ""  # counted among the draft's rolls, since the GM could not have known what code would resolve


class NamedIds(dict[str, str]):
    """The id of each character that the GM has named. A blank name has none."""

    def __missing__(self, name: str) -> str:
        raise LongtaleError("A character's name is missing.")


async def board_in(draft: Draft, editor: StateEditor, also: Collection[str] = ()) -> Board:
    """Lay out the board within an act, with these sheets too."""
    if draft.system is None:
        raise LongtaleError("This table plays by its own rules, so use the other tools.")
    board = await read_board(
        draft.table, editor.sql, draft.system, editor.scene, draft.moves, audience=draft.audience, also=also
    )
    if draft.warned is None:  # by how things stood before this take changed any of it
        first = {key: editor.at_first(each) for key, each in board.sheets.items()}
        draft.warned = frozenset(key for key, each in first.items() if each and is_warned(draft.system, each))
    board.terms = replace(board.terms, warned=draft.warned)
    return board


async def board_with(draft: Draft, names: Iterable[str] = ()) -> tuple[Board, NamedIds]:
    """Lay out the board with the characters that the GM has named, and give each name's id."""
    wanted = [each for each in dict.fromkeys(names) if each.strip()]

    async def act(editor: StateEditor) -> tuple[Board, NamedIds]:
        ids = {name: (await characters.required_by_gm(editor, name)).id for name in wanted}
        board = await board_in(draft, editor, ids.values())
        if unseen := next((name for name, key in ids.items() if key not in board.sheets), None):
            raise LongtaleError("{name}'s sheet is private to one player. Use the other tools.", name=unseen)
        return board, NamedIds(ids)

    return await draft.state.do(act)


async def dice_keys(draft: Draft, board: Board, rollers: Sequence[str]) -> list[str]:
    """Give the key of each character's next roll. `count_rolls` moves on to the one after.

    A player's goes by how many they have made, so neither a redo nor an undo and some talk can reroll it. Any other,
    and any in a private turn, goes by the previous turn.
    """
    viewer, made = Viewer(draft.audience), dict(board.scene.rolled)
    previous = await draft.state.do(
        lambda editor: turns.last_key(editor.sql, viewer, editor.scene, up_to=draft.state.after)
    )
    return [
        f"{board.scene.id}/{who}/check {made.get(who, 0)}"
        if board.is_player(who) and not draft.audience
        else f"{board.scene.id}/{previous}/{draft.audience or ''}/{name} {draft.rolled[name]}"
        for who, name in ((each, roller_of(board.sheets[each], "")) for each in rollers)
    ]


async def count_rolls(draft: Draft, board: Board, rollers: Sequence[str]) -> None:
    """Note that these characters' keys are used."""
    draft.rolled.update(roller_of(board.sheets[who], "") for who in rollers)

    async def act(editor: StateEditor) -> None:
        scene = await entities.scene(editor.sql, editor.scene)
        made = Counter(dict(scene.rolled)) + Counter(filter(board.is_player, rollers))
        await editor.save(scene, replace(scene, rolled=tuple(sorted(made.items()))))

    if not draft.audience:
        await draft.state.do(act)


async def resolve(draft: Draft, board: Board, call: calls.Call, *, shown: bool = True) -> list[str]:
    """Run a call and keep what comes of it. Returns the lines that tell the GM."""
    before = board.pieces
    if not draft.audience:
        made_whole(board)
    played = Played(board.pieces, board.terms, call)
    calls.run(board, call)
    draft.played += [played] * (not draft.audience)
    draft.had_turn |= board.had_turn
    return await keep(draft, board, before, shown=shown)


async def keep(draft: Draft, board: Board, before: Pieces, *, shown: bool = True) -> list[str]:
    """Keep a board's changes in the draft, and its results for the table. Returns the lines that tell the GM."""
    await draft.state.do(partial(save_changes, was=before, now=board.pieces))
    results: list[Result] = [each for each in board.log if not isinstance(each, str)]
    draft.rolls += results if shown else []
    draft.rolled[_NEWS] += bool(board.log)
    lines = [
        line for each in board.log for line in ([each] if isinstance(each, str) else result_lines([each]))
    ]
    changed = [
        SheetChanged(sheet.name, sheet.kind, tuple(changes_between(before.sheets[key], sheet)))
        for key, sheet in board.sheets.items()
        if key in before.sheets and sheet != before.sheets[key]
    ]
    for each in without_repeats([*results, *changed]):
        if isinstance(each, SheetChanged) and (said := changes_text(each.kind, each.changes)):
            lines.append(f"{each.name}: {said}.")
    for key, tracker in board.trackers.items():
        if tracker != before.trackers.get(key):
            draft.clocks_moved.add(key)
            lines.append(f"{headline(tracker)}.{_if_full(board, tracker)}")
    return lines


def _if_full(board: Board, clock: Tracker) -> str:
    if clock.value < clock.maximum:
        return ""
    if offers.could_take_back(board, clock.id):
        return " It is full, unless a player takes up their offer: tell it as about to happen."
    return " It is full: tell what that brings. Code closes it."


def report(board: Board, lines: Sequence[str]) -> str:
    """Write what the GM is told of a call: what happened, and then how things stand."""
    return escape("\n".join([*lines, *standing.for_gm(board)]) or "Nothing changed.")
