"""The GM's tools to keep the scene, trackers, files and pins, and to look up what its prompt left out."""

from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, Field

from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE, Viewer
from bot.domain.phrases import Listed
from bot.domain.state import ENTITY_KINDS, FILES, PLOT_KINDS, Amount, Entity, EntityKind, File, Tracker
from bot.domain.story_time import HOUR, LONGEST, now_in, read_minutes, read_moment, required_moment
from bot.domain.words import fold
from bot.engine.memory.facts.markup import fact_line
from bot.engine.memory.facts.subjects import current_facts
from bot.engine.narration.gm_tools import refereeing
from bot.engine.narration.gm_tools.adventure import on_arriving
from bot.engine.narration.gm_tools.tool import Draft, Tool
from bot.engine.plot.adventure_progress import require_living
from bot.engine.plot.loose_names import name_words
from bot.engine.plot.plot_text import plot_sections, sections_text
from bot.engine.state import namesakes, scenes, secrecy, secret_names
from bot.engine.state.editor import StateEditor
from bot.engine.state.referee import rests
from bot.engine.state.world import validation
from bot.engine.text import escape, one_line
from bot.engine.wording.display import headline, in_full, marks
from bot.store.campaign import entities
from bot.store.campaign.entities import E

_MATCHES = 10
_LOOKED_UP = tuple(
    each for each in ENTITY_KINDS if each not in PLOT_KINDS
)  # the plot is read only as a whole
_MOST_UNDATED_HOURS = 20
_PAGE_LENGTH = 5000
_NEW, _NEW_SECRET = "new", "new secret"  # what a name meant, if nothing had it


class _Scene(BaseModel):
    time: str | None = Field(None, description="Such as: Day 2, dusk")
    place: str | None = None
    present: list[str] | None = Field(None, description="All of your own characters who are here now")


class _Track(BaseModel):
    kind: Literal["objective", "clock", "standing", "promise", "note"]
    name: str = Field(description="For a promise or debt, what is owed. For a standing, with whom")
    text: str | None = None
    by: int = Field(0, description="Added to a clock or standing")
    size: int | None = Field(None, description="A clock's segments")
    owed_by: str | None = None
    owed_to: str | None = None
    due: str = Field("", description="A deadline: 3 days")
    done: bool | None = Field(None, description="Finished, failed or settled")
    hidden: bool | None = None


class _File(BaseModel):
    kind: Literal["person", "place", "item", "lore"]
    name: str
    text: str = Field(description="Replaces the old text, so keep what still holds. Empty keeps it")
    aliases: list[str] = Field(description="Other names to add, such as a first name or a title")
    hidden: bool | None = None


class _Pin(BaseModel):
    fact: str


class _LookUp(BaseModel):
    name: str = Field(description="Part of a name, or a kind to list: objective, promise, person, npc")
    page: int = Field(1, ge=1)


async def _set_scene(draft: Draft, asked: _Scene) -> str:
    async def act(editor: StateEditor) -> str:
        scene = await entities.scene(editor.sql, editor.scene)
        moved = asked.place is not None and fold(asked.place) != fold(scene.place) and bool(scene.place)
        # Whoever was at the last place stays there, unless the GM says that they came along.
        present = [] if asked.present is None and moved else asked.present
        await editor.save(scene, scenes.with_setting(scene, asked.time, asked.place, present))
        await secret_names.reveal_present(editor, present or ())
        return await on_arriving(draft, editor, scene)

    if draft.has_adventure:  # before time has passed, as a refusal must change nothing
        await draft.state.do(lambda editor: require_living(editor.sql, asked.present or ()))
    lines = (
        await _move_calendar(draft, asked.time) if asked.time and draft.system and not draft.audience else []
    )
    prepared = await draft.state.do(act)
    draft.pages_read += bool(prepared)
    return "\n".join(filter(None, [escape(" ".join(["Set.", *lines])), prepared]))


async def _move_calendar(draft: Draft, time: str) -> list[str]:
    """An undated time that would be most of a day on, such as `evening` at eight, is taken to be now."""
    board, _ = await refereeing.board_with(draft)
    before, now = board.pieces, now_in(board.scene)
    moment = read_moment(time, now) or now
    is_meant = (
        moment == read_moment(time, 0) or read_minutes(time) or moment - now < _MOST_UNDATED_HOURS * HOUR
    )
    label = scenes.with_setting(board.scene, time, None, None).time
    moment = min(moment, LONGEST) if is_meant else now
    if not (board.scene.time or board.scene.minutes or read_minutes(time)):
        rests.start_calendar(board, moment)
    rests.pass_time(board, moment, label=label)
    return await refereeing.keep(draft, board, before)


async def _track(draft: Draft, asked: _Track) -> str:
    kind = EntityKind(asked.kind)
    given: dict[str, Any] = asked.model_dump(
        include={"text", "owed_by", "owed_to", "done", "hidden"}, exclude_none=True
    )

    async def act(editor: StateEditor) -> tuple[Tracker | None, Tracker]:
        old = await _tracker_meant(editor, kind, asked)
        if old is None and (asked.done or (kind is EntityKind.CLOCK and asked.size is None)):
            known = await entities.page(editor.sql, editor.viewer, Tracker, [kind], 15)
            listed = "; ".join(each.name for each in known if not each.done) or "none"
            hint = "" if asked.done else " A new clock needs a size."
            raise LongtaleError(
                "There is no {kind} called “{name}”. Open ones: {listed}.{hint}",
                kind=kind,
                name=asked.name,
                listed=listed,
                hint=hint,
            )
        fresh = Tracker(id=editor.new_id(), kind=kind, name=asked.name, audience=editor.audience)
        new = replace(old or fresh, **{"done": False, **given})
        if asked.due.strip():
            now = now_in(await entities.scene(editor.sql, editor.scene))
            new = replace(new, due=0 if fold(asked.due) == "none" else required_moment(asked.due, now))
        if kind is EntityKind.CLOCK:
            size = new.maximum if asked.size is None else asked.size
            new = replace(new, maximum=size, value=min(max(new.value + asked.by, 0), size))
        elif kind is EntityKind.STANDING:
            new = replace(new, value=new.value + asked.by)
        if new.hidden and len(new.text) > validation.DETAIL_LIMIT and not editor.audience:
            raise LongtaleError(
                "That is too long for a note. Give a solution to `plot` as its `truth`, or use several notes."
            )
        return old, await _keep(editor, asked, old, validation.valid_tracker(new))

    old, tracker = await draft.state.do(act)
    is_full = kind is EntityKind.CLOCK and tracker.value == tracker.maximum and not tracker.done
    full = " It is full: make it happen, and mark it done." * is_full
    return escape(f"{in_full(tracker)}{full}{_overwritten(old, tracker)}")


def _overwritten(old: Entity | None, new: Entity) -> str:
    """No player can see a secret go missing and ask for it back, so the GM is shown what it has written over."""
    if not (old and old.hidden and new.hidden) or fold(old.text) in fold(new.text):
        return ""
    return f"\nThat replaced: “{one_line(old.text)}” Give any of it that is still true to `plot`, as its `truth`."


async def _tracker_meant(editor: StateEditor, kind: EntityKind, asked: _Track) -> Tracker | None:
    """Two people can each owe "a favour", and a debt that was settled can be run up again."""
    if fold(asked.name) in editor.meant:
        return await _meant_before(editor, asked.name, Tracker, kind)
    name, tag = namesakes.untagged(asked.name)
    found = [
        each
        for each in await entities.named(editor.sql, editor.viewer, Tracker, [name], [kind])
        if fold(asked.owed_by or each.owed_by) == fold(each.owed_by)
        and fold(asked.owed_to or each.owed_to) == fold(each.owed_to)
        and (not each.done or asked.done is not None or kind is EntityKind.STANDING)
    ]
    debts = dict.fromkeys(headline(each) for each in secrecy.within_reach(editor, found) if not each.done)
    if kind is EntityKind.PROMISE and len(debts) > 1 and not tag:
        raise LongtaleError("That could be {debts}. Give owed_by and owed_to.", debts=Listed(debts, "or"))
    return secrecy.one_meant(editor, asked.name, found, asked.hidden)


async def _file(draft: Draft, asked: _File) -> str:
    async def act(editor: StateEditor) -> tuple[File | None, File]:
        if fold(asked.name) in editor.meant:
            old = await _meant_before(editor, asked.name, File, *FILES)
        else:
            found = await entities.named(
                editor.sql, editor.viewer, File, namesakes.untagged(asked.name)[:1], FILES
            )
            old = secrecy.one_meant(editor, asked.name, found, asked.hidden)
        if old and old.locked:
            raise LongtaleError(
                "The host has locked the file on {name}. It stands as written.", name=old.name
            )
        if not (old or asked.text.strip()):
            raise LongtaleError("There is no file on “{name}” yet, so it needs some text.", name=asked.name)
        new = old or File(
            id=editor.new_id(), kind=EntityKind(asked.kind), name=asked.name, audience=editor.audience
        )
        hidden = new.hidden if asked.hidden is None else asked.hidden
        new = replace(new, text=asked.text or new.text, aliases=(*new.aliases, *asked.aliases), hidden=hidden)
        return old, await _keep(editor, asked, old, validation.valid_file(new))

    old, file = await draft.state.do(act)
    return escape(f"Filed under {', '.join([file.name, *marks(file)])}.{_overwritten(old, file)}")


async def _meant_before(editor: StateEditor, name: str, shape: type[E], *kinds: EntityKind) -> E | None:
    """For a change that is made again. A secret that it made is made anew, whatever has its name by now."""
    if editor.meant[fold(name)] == _NEW_SECRET:
        return None
    if editor.meant[fold(name)] == _NEW:
        found = await entities.named(editor.sql, EVERYONE, shape, [name], kinds)
        # Someone has added it meanwhile, unless it is another debt of the same thing.
        same = [
            each for each in found if fold(each.name) == fold(name) and each.kind is not EntityKind.PROMISE
        ]
        return next((each for each in same if not each.done), None)
    return await editor.named(name, shape, *kinds)


async def _keep(editor: StateEditor, asked: _Track | _File, old: E | None, new: E) -> E:
    if fold(asked.name) not in editor.meant:
        if asked.hidden is None:
            await secrecy.require_said_if_secret(
                editor, old, new, by_tag=bool(namesakes.untagged(asked.name)[1])
            )
        if old:
            editor.means(asked.name, old)
        else:
            editor.meant[fold(asked.name)] = _NEW_SECRET if new.secret else _NEW
    by = asked.by if isinstance(asked, _Track) and new.kind in (EntityKind.CLOCK, EntityKind.STANDING) else 0
    await editor.save(old, new, {"value": Amount(by)} if by else {})
    return new


async def _pin(draft: Draft, asked: _Pin) -> str:
    _, count = await draft.state.do(lambda editor: validation.pin_fact(editor, asked.fact))
    return f"Pinned: {count} of {validation.PIN_LIMIT}."


async def _look_up(draft: Draft, asked: _LookUp) -> str:
    async def plot(editor: StateEditor) -> str:
        return sections_text(await plot_sections(editor.sql, editor.viewer, editor.scene))

    async def act(editor: StateEditor) -> list[Entity]:
        names = [asked.name, namesakes.untagged(asked.name)[0]]
        found = await entities.named(editor.sql, editor.viewer, Entity, names, _LOOKED_UP)
        if not found and (kind := fold(asked.name).removesuffix("s")) in _LOOKED_UP:
            return await entities.page(editor.sql, editor.viewer, Entity, [EntityKind(kind)], -1)
        found = found or await entities.search(
            editor.sql, editor.viewer, Entity, asked.name, _LOOKED_UP, _MATCHES
        )
        public = await entities.several(editor.sql, EVERYONE, (each.id for each in found), Entity)
        draft.lookups += [name for each in public if (name := headline(each)) not in draft.lookups]
        return found

    text = await draft.state.do(plot) if name_words(asked.name) == {"plot"} else ""
    text = text or "\n".join(
        [*map(in_full, await draft.state.do(act)), *await _facts_about(draft, asked.name)]
    )
    if not text:
        raise LongtaleError("No sheet, tracker or file has “{name}” in its name.", name=asked.name)
    pages = -(-len(text) // _PAGE_LENGTH)
    page = min(asked.page, pages)
    shown = escape(text[(page - 1) * _PAGE_LENGTH : page * _PAGE_LENGTH])
    return f"Page {page} of {pages}.\n{shown}" if pages > 1 else shown


async def _facts_about(draft: Draft, name: str) -> list[str]:
    async with draft.table.db.read() as sql:
        found = await current_facts(sql, Viewer(draft.audience), name, draft.state.after)
    return [*map(fact_line, found)]


FILE = Tool("file", "Make or update a file. You will be shown it whenever it is named.", _File, _file)
WORLD_TOOLS = (
    Tool("set_scene", "Set the time, the place or who is present, whenever one changes.", _Scene, _set_scene),
    Tool(
        "track", "Make a tracker, or change the one with that name. Give only what changes.", _Track, _track
    ),
    FILE,
    Tool("pin", "Pin one short fact that must never be forgotten. Pins are few.", _Pin, _pin),
    Tool(
        "look_up",
        "Read a whole sheet, tracker or file, even if finished or absent, and all the facts about a name.",
        _LookUp,
        _look_up,
        acts=False,
    ),
)
