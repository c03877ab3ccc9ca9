"""Taking one player out of a branch's file, down to its bytes."""

import json
import mmap
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from bot.domain.context import PartKind
from bot.domain.errors import StorageError
from bot.domain.state import Author, Event
from bot.domain.story import Text
from bot.store.campaign import events, facts, meta, players, replays, revisions, search_index
from bot.store.sqlite.database import Runs, Sql

NOBODY = "0"  # stands for an erased player in the history of what they corrected
# What a take read that only a host writes. Any other part may hold a player's words, or a retelling of them.
_IMPERSONAL = (
    PartKind.INSTRUCTIONS, PartKind.PLOT_ESSENTIALS, PartKind.AI_INSTRUCTIONS, PartKind.STORY_BACKGROUND,
    PartKind.AUTHORS_NOTE, PartKind.STANDING_CARDS, PartKind.TRIGGERED_CARDS,
)  # fmt: skip
# Every table of a server's or a campaign's file, by what erasure does with it. The tests fail on any other.
TABLES_ERASED = frozenset({
    "events", "folds", "meta", "moves", "players", "points", "proxies", "reading_parts", "revisions", "takes", "turns",
    "facts", "gm_notes", "human_turns", "sheet_offers", "whisper_readers",
})  # fmt: skip
TABLES_DERIVED = frozenset({
    "entities", "entity_names", "search_blocks", "search_due", "search_gists", "search_litter", "search_loose",
    "search_postings", "search_terms", "search_turns", "search_unembedded", "search_vectors", "search_words",
    "search_adventure", "fact_queue", "fact_matters", "search_facts_due", "search_fact_names", "search_fact_terms",
    "search_fact_vectors", "search_languages",
})  # fmt: skip
# These hold nothing of a player's, or what docs/privacy.md says stays.
TABLES_KEPT = frozenset({
    "adventure", "card_keys", "cards", "cursors", "deliveries", "kept_out", "posts", "readings", "scenario",
    "branches", "campaigns", "credits", "ledger", "plans", "rules", "spending",
})  # fmt: skip
# The fields of a tracker, a file, a sheet or the scene that hold a writer's words.
_WORDED = ("name", "text", "aliases", "owed_by", "owed_to", "time", "place", "present")
_NEEDED = ("name", "owed_by", "owed_to")
_LISTS = ("aliases", "order", "present")
_UNSCRUBBED = "unscrubbed"
_WITHDRAWN = "A player's moves were erased, so this chapter is being written again."


async def knows(sql: Sql, player_id: str) -> bool:
    """Say whether the file holds anything of a player's."""
    return bool(
        await sql.value(
            """SELECT EXISTS (SELECT 1 FROM players WHERE id = :id)
                OR EXISTS (SELECT 1 FROM moves WHERE player_id = :id)
                OR EXISTS (SELECT 1 FROM proxies WHERE player_id = :id)
                OR EXISTS (SELECT 1 FROM turns WHERE audience = :id)
                OR EXISTS (SELECT 1 FROM facts WHERE batch IS NULL AND player_id = :id)
                OR EXISTS (SELECT 1 FROM human_turns WHERE gm_id = :id)
                OR EXISTS (SELECT 1 FROM whisper_readers WHERE gm_id = :id)
                OR EXISTS (SELECT 1 FROM gm_notes WHERE audience = :id)
                OR EXISTS (SELECT 1 FROM events WHERE :id IN (player_id, audience) OR after = json_quote(:id))
                OR EXISTS (SELECT 1 FROM meta WHERE instr(name || ' ', ' ' || :id || ' '))""",
            {"id": player_id},
        )
    )


async def remove_player(sql: Sql, player_id: str) -> tuple[int, list[int]]:
    """Erase a player's moves, characters and words.

    Returns how many moves went, and the turns that changed. The caller restamps those.
    """
    values = {"id": player_id}
    moves = await sql.all(
        "DELETE FROM moves WHERE player_id = :id RETURNING revision_id, turn", values, runs=Runs.ON_THREAD
    )
    await revisions.forget(sql, (row[0] for row in moves))
    told = await _remove_as_gm(sql, player_id)
    changed = sorted({row[1] for row in moves if row[1]} | told | await _empty_private_turns(sql, player_id))
    await _remove_things(sql, player_id)
    await facts.forget_player(sql, player_id, changed)
    await sql.run(
        "DELETE FROM sheet_offers WHERE sheet NOT IN (SELECT id FROM entities WHERE kind IS NOT NULL)"
    )
    await replays.forget_all(sql)
    # Like a summary, a brief retells what players said, and is written again.
    await events.delete(sql, await events.of_briefs(sql))
    # Of every turn: nothing shows any more where a move stood that they deleted themselves.
    await sql.run(
        "DELETE FROM reading_parts WHERE kind NOT IN (SELECT value FROM json_each(?))",
        (json.dumps(_IMPERSONAL),),
    )
    await sql.run(
        """UPDATE takes SET outcome = json_remove(outcome, '$.lookups')
           WHERE json_extract(outcome, '$.lookups') IS NOT NULL"""
    )
    await sql.run(
        "DELETE FROM revisions WHERE digest IS NOT NULL AND id NOT IN (SELECT revision_id FROM reading_parts)"
    )
    theirs = [pattern.replace("*", player_id) for pattern in meta.patterns(meta.Scope.PLAYER)]
    await sql.many("DELETE FROM meta WHERE name = ?", [(name,) for name in theirs])
    await sql.many(
        "DELETE FROM meta WHERE name GLOB ?", [(each,) for each in meta.patterns(meta.Scope.REQUEST)]
    )
    # A name that nobody has claimed may be theirs too, and is only asked about again.
    await sql.run("DELETE FROM proxies WHERE player_id = :id OR player_id IS NULL", values)
    await players.erase(sql, player_id)
    await meta.put(sql, _UNSCRUBBED, True)
    return len(moves) + len(told), changed


async def withdraw_chapters(sql: Sql, numbers: list[int]) -> None:
    """Empty the chapters that hold any of these turns, until they are rewritten. Call after restamping.

    So too any chapter whose turns were edited since it was written, as it may tell of a move that was deleted.
    """
    rows = await sql.all(
        """UPDATE folds SET title = 'Being rewritten', text = :text, rewrite = 1, stamp = :stamp
           WHERE kind = 'chapter' AND EXISTS (
               SELECT 1 FROM turns WHERE number BETWEEN first AND last AND audience IS NULL
                   AND (turns.stamp > folds.stamp OR number IN (SELECT value FROM json_each(:numbers))))
           RETURNING id, last""",
        {"text": _WITHDRAWN, "stamp": await meta.get(sql, "stamp"), "numbers": json.dumps(numbers)},
        runs=Runs.ON_THREAD,
    )
    await sql.many("DELETE FROM points WHERE chapter = ?", [(row[0],) for row in rows])
    earliest = min((row[1] for row in rows), default=None)
    await sql.run("DELETE FROM folds WHERE kind != 'chapter' AND last >= ?", (earliest,))


async def wipe_deleted_text(sql: Sql) -> None:
    """Wipe deleted text from the file's bytes.

    Outside a transaction. Deleted text lingers in the index's pages, in split pages and in the journal.
    """
    if not await meta.get(sql, _UNSCRUBBED):
        return
    while await search_index.is_littered(sql):
        await search_index.sweep(sql)
    await sql.run("VACUUM")
    await wipe_journal(sql)
    await meta.put(sql, _UNSCRUBBED, False)


async def wipe_journal(sql: Sql) -> None:
    """Empty a file's journal, which holds its pages as they were. Outside a transaction."""
    if await sql.value("SELECT 1 FROM sqlite_master WHERE name = '_litestream_seq'"):
        # Litestream never lets go of the journal, and writes over it in its own time.
        await sql.run("PRAGMA wal_checkpoint(PASSIVE)")
    elif await sql.value("PRAGMA wal_checkpoint(TRUNCATE)", runs=Runs.ON_THREAD):
        raise StorageError("Another program, such as a backup, is reading a data file.")


def delete_copies(folder: Path, player_id: str) -> None:
    """Delete old copies.

    The copies made before migrations that know the player. An old format cannot be edited with today's SQL.
    """
    for copy in folder.glob("*.bak"):
        delete_if_about(copy, player_id)


def delete_if_about(path: Path, player_id: str) -> None:
    """Delete a file that cannot be edited, with its journal, if the player's id is anywhere in it."""
    files = list(path.parent.glob(f"{path.name}*"))
    if any(_holds(each, player_id.encode()) for each in files):
        for each in files:
            each.unlink(missing_ok=True)


def _holds(path: Path, needle: bytes) -> bool:
    if not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return data.find(needle) >= 0


async def _remove_as_gm(sql: Sql, player_id: str) -> set[int]:
    """What they told, whispered and noted as a human GM. Returns the turns that they told."""
    theirs = (player_id,)
    told = await _empty_turns(
        sql, "turns.key IN (SELECT turn_key FROM human_turns WHERE gm_id = ?)", player_id
    )
    await sql.run(
        "DELETE FROM posts WHERE message_id IN (SELECT message_id FROM human_turns WHERE gm_id = ?)", theirs
    )
    await sql.run(
        "UPDATE human_turns SET gm_id = NULL, speaker = '', channel_id = NULL, message_id = NULL WHERE gm_id = ?",
        theirs,
    )
    await sql.run(
        "DELETE FROM whisper_readers WHERE gm_id = ?1 OR turn_key IN (SELECT key FROM turns WHERE audience = ?1)",
        theirs,
    )
    await sql.run("DELETE FROM gm_notes WHERE audience = ?", theirs)
    # An offer's reason may retell anyone's words.
    await sql.run("UPDATE sheet_offers SET reason = ''")
    return told


async def _empty_private_turns(sql: Sql, player_id: str) -> set[int]:
    emptied = await _empty_turns(sql, "audience = ?", player_id)
    await sql.run("UPDATE turns SET audience = ? WHERE audience = ?", (NOBODY, player_id))
    return emptied


async def _empty_turns(sql: Sql, condition: str, player_id: str) -> set[int]:
    """They keep their numbers, which events and chapters count by."""
    takes = await sql.all(
        f"SELECT takes.key, revision_id, turn FROM takes JOIN turns ON number = turn WHERE {condition}",
        (player_id,),
    )
    for key, _, _ in takes:
        nothing = await revisions.add(sql, Text("", 0))
        await sql.run("UPDATE takes SET revision_id = ?, outcome = '{}' WHERE key = ?", (nothing, key))
    await revisions.forget(sql, (row[1] for row in takes))
    return {row[2] for row in takes}


async def _remove_things(sql: Sql, player_id: str) -> None:
    """Their characters and pins, all that was private to them, and the words they wrote on anything else."""
    theirs = await events.concerning(sql, player_id)
    owned = {each.entity for each in theirs if each.field in ("player_id", "audience")}
    # What a whisper did to a number that everyone can see stays done, without its reason.
    await events.delete(
        sql,
        [
            each
            for each in theirs
            if each.entity in owned or player_id in map(_audience, (each.before, each.after))
        ],
    )
    await sql.run(
        "UPDATE events SET audience = ?, reason = '', reason_key = NULL WHERE audience = ?",
        (NOBODY, player_id),
    )
    names = {each.after for each in theirs if each.entity in owned and each.field == "name"}
    await events.rewrite(sql, _without_names(await events.of_scenes(sql), names, owned))
    found = [_their_words(each, player_id) for each in await events.histories_touched_by(sql, player_id)]
    await events.delete(sql, [event for gone, _ in found for event in gone])
    await events.rewrite(sql, [event for _, rewritten in found for event in rewritten])
    await sql.run(
        "UPDATE events SET player_id = ?, reason = '', reason_key = NULL WHERE player_id = ?",
        (NOBODY, player_id),
    )


def _audience(value: object) -> object:
    """Of a sheet's line."""
    return value.get("audience") if isinstance(value, dict) else None


def _without_names(
    history: Sequence[Event], names: Collection[str], ids: Collection[str] = ()
) -> list[Event]:
    """Those events that list any of the names, or a fighter with one of the ids, with them taken out."""

    def goes(listed: str | dict[str, str]) -> bool:
        return listed["id"] in ids if isinstance(listed, dict) else listed in names

    changed = []
    for each in history:
        if each.field in _LISTS and each.after and any(map(goes, each.after)):
            changed.append(replace(each, after=[listed for listed in each.after if not goes(listed)] or None))
        elif each.field == "up" and each.after and goes(each.after):
            changed.append(replace(each, after=None))
    return changed


def _their_words(history: Sequence[Event], player_id: str) -> tuple[list[Event], list[Event]]:
    """Of one thing's events, those to delete, and those to rewrite."""
    theirs = [each for each in history if each.player_id == player_id and each.author is not Author.IMPORT]
    ids = {each.id for each in theirs}
    others = [each for each in history if each.id not in ids]
    is_shared = any(each.field in (*_WORDED, "value") for each in others)
    if not is_shared and any(each.field == "kind" and each.after for each in theirs):
        return list(history), []
    gone, rewritten = [], []
    for each in theirs:
        if each.field not in _WORDED:
            continue
        alike = [other for other in others if other.field == each.field]
        is_first = each.field in _NEEDED and each.before is None
        if is_first and not alike:
            continue  # it is how others know the thing
        if is_first or any(other.hidden for other in alike):  # or a secret would show again in its place
            rewritten.append(replace(each, after="Unnamed" if each.field in _NEEDED else None))
        else:
            gone.append(each)
    # A later list of aliases repeats theirs.
    added = {
        name
        for each in theirs
        if each.field == "aliases"
        for name in {*(each.after or ())} - {*(each.before or ())}
    }
    return gone, [*rewritten, *_without_names(others, added)]
