"""Makes a plan's changes to the plot, within limits that keep it small and keep its truth."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.domain.errors import LongtaleError
from bot.domain.model import Fault, ModelError
from bot.domain.plot import Clue, Conclusion, Ending, Faction, Hook, OpenThread, PlotPiece, SceneBrief
from bot.domain.state import EntityKind, Sheet
from bot.domain.story_time import DAY, HOUR
from bot.domain.words import fold, words
from bot.engine.memory.non_answers import has_letters
from bot.engine.plot import plot_edits
from bot.engine.plot.loose_names import is_alike, name_words
from bot.engine.plot.plan import PlannedConclusion, PlannedFaction, PlannedHook, PlannedThread, WrittenPlan
from bot.engine.plot.plot_edits import plot_line
from bot.engine.plot.plot_state import Plot, read_plot
from bot.engine.state.editor import NAME_LIMIT, StateEditor
from bot.engine.text import one_line, sentences_in, whole_sentences
from bot.store.campaign import entities

MOST_FACTIONS = 6
MOST_THREADS = 12
MOST_CONCLUSIONS = 6
LEAST_CLUES, MOST_CLUES = 2, 6  # to one conclusion
BRIEF_TEXT_LIMIT = 550
THE_TRUTH = "truth"  # as the planner names it among what is due
_STEPS_KEPT = 3
_LONGEST_WAIT = 365 * DAY
_WORDS_THAT_QUOTE = 6


async def apply_plan(editor: StateEditor, plan: WrittenPlan, brief: SceneBrief) -> None:
    """Change the plot as the plan says, or raise ModelError. `brief` has how things stood when it was asked for."""
    party = await entities.current(editor.sql, editor.viewer, Sheet, EntityKind.CHARACTER)
    for found in plan.found:
        plot = await _plot(editor)
        if clue := plot.named(Clue, found.clue, loosely=True):
            finders = [sheet.id for name in found.by if (sheet := _character(party, name))]
            await plot_edits.discover(editor, plot, clue, finders)
    await _change_arc(editor, plan)
    # What is closed goes first, and so makes room.
    for faction in sorted(plan.factions, key=lambda each: not each.gone):
        await _change_faction(editor, faction, brief.minute)
    for thread in sorted(plan.threads, key=lambda each: not each.closed):
        await _change_thread(editor, thread)
    for hook in plan.hooks:
        if sheet := _character(party, hook.character):
            await _change_hook(editor, hook, sheet)
    for conclusion in plan.conclusions:
        await _change_conclusion(editor, conclusion)
    plot = await _plot(editor)
    due = _due(plot, plan.due)
    await editor.save(plot.brief, replace(brief, text=_keeping_secrets(plan.brief, plot, due), due=due))


async def _plot(editor: StateEditor) -> Plot:
    return await read_plot(editor.sql, editor.viewer, editor.scene)


def _character(party: Sequence[Sheet], name: str) -> Sheet | None:
    alike = (each for each in party if is_alike(each.name, name))
    return min(alike, key=lambda each: fold(each.name) != fold(name), default=None)


async def _change_arc(editor: StateEditor, plan: WrittenPlan) -> None:
    """A new arc is taken only once the last has ended, and another truth only with a reason."""
    plot = await _plot(editor)
    arc, new, revised = plot.arc, plan.new_arc, plan.truth_revised
    if arc and plan.arc_ended:
        await plot_edits.end_arc(editor, plot, Ending(plan.arc_ended.how), plan.arc_ended.aftermath)
        arc = None
    if arc is None:
        if new is None or not has_letters(new.truth):
            raise ModelError(Fault.MALFORMED, "The planner's plan had no arc.")
        await plot_edits.begin_arc(editor, new.title, new.truth, new.if_they_fail)
        return
    if revised and has_letters(revised.truth) and has_letters(revised.because):
        arc = await plot_edits.revise_truth(editor, arc, revised.truth, revised.because)
    if has_letters(plan.truth_added):
        with suppress(LongtaleError):  # it is full
            arc = await plot_edits.add_to_truth(editor, arc, plan.truth_added)
    if arc.is_improvised:
        name, stakes = (plot_line(new.title, NAME_LIMIT), plot_line(new.if_they_fail)) if new else ("", "")
        await editor.save(arc, replace(arc, name=name, if_they_fail=stakes, is_improvised=False))


async def _change_faction(editor: StateEditor, planned: PlannedFaction, now: int) -> None:
    plot = await _plot(editor)
    old = plot.named(Faction, planned.name, loosely=True)
    if old is None and not _has_room(plot.all(Faction), MOST_FACTIONS, planned.name, planned.aim):
        return
    new = old or Faction(
        id=_new_id(editor), kind=EntityKind.FACTION, name=plot_line(planned.name, NAME_LIMIT)
    )
    new = replace(new, text=plot_line(planned.aim) or new.text, done=planned.gone)
    if did := plot_line(planned.did):
        new = replace(new, steps_taken=(*new.steps_taken, did)[-_STEPS_KEPT:], next_step="")
    # A step that is only said again keeps its time, or it would be put off for ever.
    if (step := plot_line(planned.next_step)) and fold(step) != fold(new.next_step):
        wait = min(planned.in_hours * HOUR, _LONGEST_WAIT) if planned.in_hours > 0 else DAY
        new = replace(new, next_step=step, due=now + max(round(wait), 1))
    await editor.save(old, new)


async def _change_thread(editor: StateEditor, planned: PlannedThread) -> None:
    plot = await _plot(editor)
    old = plot.named(OpenThread, planned.name)
    if old or _has_room(plot.all(OpenThread), MOST_THREADS, planned.name, planned.text):
        name = plot_line(planned.name, NAME_LIMIT)
        new = old or OpenThread(id=_new_id(editor), kind=EntityKind.THREAD, name=name)
        await editor.save(old, replace(new, text=plot_line(planned.text) or new.text, done=planned.closed))


async def _change_hook(editor: StateEditor, planned: PlannedHook, sheet: Sheet) -> None:
    old = next((each for each in (await _plot(editor)).all(Hook) if each.character_id == sheet.id), None)
    if old or has_letters(planned.hook):
        new = old or Hook(
            id=_new_id(editor), kind=EntityKind.HOOK, character_id=sheet.id, player_id=sheet.player_id
        )
        text = plot_line(planned.hook) or new.text
        await editor.save(old, replace(new, name=sheet.name, text=text, done=planned.resolved))


async def _change_conclusion(editor: StateEditor, planned: PlannedConclusion) -> None:
    """An answer is never rewritten, nor a clue that was found. A conclusion with too few clues is not taken."""
    plot = await _plot(editor)
    conclusion = plot.named(Conclusion, planned.name)
    given = {name_words(each.name): each for each in planned.clues if name_words(each.name)}.values()
    fresh = [each for each in given if has_letters(each.text) and not plot.named(Clue, each.name)]
    if conclusion is None:
        has_room = _has_room(plot.all(Conclusion), MOST_CONCLUSIONS, planned.name, planned.answer)
        if not has_room or len(fresh) < LEAST_CLUES:
            return
        name, answer = plot_line(planned.name, NAME_LIMIT), plot_line(planned.answer)
        conclusion = Conclusion(id=_new_id(editor), kind=EntityKind.CONCLUSION, name=name, text=answer)
        await editor.save(None, conclusion)
    for each in given:
        if (old := plot.named(Clue, each.name)) and not plot.discoveries(old):
            text, where = plot_line(each.text) or old.text, plot_line(each.where, NAME_LIMIT) or old.where
            await editor.save(old, replace(old, text=text, where=where))
    for each in fresh[: max(MOST_CLUES - len(plot.clues_to(conclusion)), 0)]:
        clue = Clue(
            id=_new_id(editor),
            kind=EntityKind.CLUE,
            name=plot_line(each.name, NAME_LIMIT),
            text=plot_line(each.text),
            conclusion=conclusion.id,
            where=plot_line(each.where, NAME_LIMIT),
        )
        await editor.save(None, clue)


def _has_room(pieces: Sequence[PlotPiece], most: int, name: str, text: str) -> bool:
    return len(pieces) < most and bool(name_words(name)) and has_letters(text)


def _new_id(editor: StateEditor) -> str:
    return editor.table.house.new_key()


def _due(plot: Plot, names: Iterable[str]) -> tuple[str, ...]:
    nameable = Plot(plot.nameable)
    found = [
        plot.arc if name_words(name) == {THE_TRUTH} else nameable.named(PlotPiece, name, loosely=True)
        for name in names
    ]
    return tuple(dict.fromkeys(each.id for each in found if each))


def _keeping_secrets(brief: str, plot: Plot, due: Sequence[str]) -> str:
    """The brief within its limit, less any sentence that quotes a truth or an answer that is not due."""
    secrets = [plot.arc, *(each for each in plot.all(Conclusion) if not plot.is_within_reach(each))]
    kept_back = {run for each in secrets if each and each.id not in due for run in _runs(each.text)}
    text = " ".join(each for each in sentences_in(one_line(brief)) if kept_back.isdisjoint(_runs(each)))
    if len(text) <= BRIEF_TEXT_LIMIT:
        return text
    return whole_sentences(text[:BRIEF_TEXT_LIMIT]) or plot_line(text, BRIEF_TEXT_LIMIT)


def _runs(text: str) -> set[tuple[str, ...]]:
    said = [each for each in words(text) if each.isalnum()]
    return {tuple(said[at : at + _WORDS_THAT_QUOTE]) for at in range(len(said) - _WORDS_THAT_QUOTE + 1)}
