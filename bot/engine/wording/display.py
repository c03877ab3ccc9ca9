"""Sheets, trackers, files and pins as plain text, for the GM, the terminal and the embeds."""

from datetime import timedelta

from babel.dates import format_timedelta

from bot.domain.dnd5e.powers import Ends
from bot.domain.phrases import ENGLISH, Language
from bot.domain.state import Entity, EntityKind, Entry, File, Pin, Scene, Section, Sheet, Tracker
from bot.domain.story_time import now_in, time_label
from bot.engine.text import one_line

ICONS = dict.fromkeys(EntityKind, "🧭") | {
    EntityKind.CHARACTER: "🧝",
    EntityKind.NPC: "👤",
    EntityKind.OBJECTIVE: "🎯",
    EntityKind.CLOCK: "⏳",
    EntityKind.STANDING: "⚖️",
    EntityKind.PROMISE: "🤝",
    EntityKind.NOTE: "📝",
    EntityKind.PERSON: "👤",
    EntityKind.PLACE: "🗺️",
    EntityKind.ITEM: "🗝️",
    EntityKind.LORE: "📖",
    EntityKind.PIN: "📌",
    EntityKind.SCENE: "📍",
    EntityKind.HANDOUT: "✉️",
}
DONE = dict.fromkeys(EntityKind, "closed") | {
    EntityKind.CHARACTER: "retired",
    EntityKind.NPC: "out of play",
    EntityKind.OBJECTIVE: "finished",
    EntityKind.PROMISE: "settled",
}
SECTION_TITLES = {
    Section.RESOURCE: "Resources",
    Section.STAT: "Stats",
    Section.CONDITION: "Conditions",
    Section.MONEY: "Money",
    Section.ITEM: "Inventory",
}


def entry_line(entry: Entry) -> str:
    """Word one line of a sheet: `HP 9/12`."""
    match entry.section:
        case Section.RESOURCE:
            return f"{entry.name} {entry.count}/{entry.maximum}"
        case Section.STAT:
            return f"{entry.name}: {entry.text}"
        case Section.MONEY:
            return f"{entry.count:,} {entry.name}"
        case Section.ITEM if entry.count != 1:
            return f"{entry.name} ×{entry.count}"
    return entry.name


def condition_text(condition: Entry, scene: Scene, language: Language = ENGLISH) -> str:
    """Word a condition with how long it has left: `prone until round 3`."""
    if condition.effect and condition.effect.ends is not Ends.DURATION:  # within a round
        return condition.name
    if condition.until_round and scene.round:
        last = condition.until_round + (not condition.source)
        return language.say("{condition} until round {round}", condition=condition.name, round=last)
    if condition.until_round or not condition.until:
        return condition.name
    length = timedelta(minutes=max(condition.until - now_in(scene), 1))
    left = format_timedelta(length, threshold=1.5, locale=language.locale)
    return language.say("{condition} for {time}", condition=condition.name, time=left)


def headline(entity: Entity, language: Language = ENGLISH) -> str:
    """Word a thing in a few words: its name, with a tracker's value."""
    if isinstance(entity, Pin):
        return one_line(entity.text)
    if isinstance(entity, Tracker):
        match entity.kind:
            case EntityKind.CLOCK:
                return f"{entity.name} {entity.value}/{entity.maximum}"
            case EntityKind.STANDING:
                return f"{entity.name} {entity.value:+}"
            case EntityKind.PROMISE:
                return language.say(
                    "{debtor} owes {creditor}: {debt}",
                    debtor=entity.owed_by,
                    creditor=entity.owed_to,
                    debt=entity.name,
                )
    return entity.name or language.say("The scene")


def marks(entity: Entity) -> list[str]:
    """List what is special about a thing, such as being hidden or dead."""
    flags = {
        "dead": isinstance(entity, Sheet) and entity.dead,
        DONE[entity.kind]: entity.done,
        "hidden": entity.hidden,
        "private": entity.audience is not None,
        "locked": isinstance(entity, File) and entity.locked,
    }
    return [mark for mark, applies in flags.items() if applies]


def in_full(entity: Entity) -> str:
    """Everything about a thing: a line, or for a sheet or the scene, several."""
    if isinstance(entity, Scene):
        return "\n".join(scene_lines(entity))
    if isinstance(entity, Pin):
        return headline(entity)
    aliases = [f"also {', '.join(entity.aliases)}"] if isinstance(entity, File) and entity.aliases else []
    due = [f"due {time_label(entity.due)}"] if isinstance(entity, Tracker) and entity.due else []
    title = f"{headline(entity)} ({'; '.join([entity.kind, *marks(entity), *aliases, *due])})"
    if not isinstance(entity, Sheet):
        return f"{title}: {one_line(entity.text)}" if entity.text else title
    sections = {name: entity.section(section) for section, name in SECTION_TITLES.items()}
    lines = [f"{name}: {', '.join(map(_marked_line, found))}" for name, found in sections.items() if found]
    return "\n".join([title, *lines, *([f"Notes: {one_line(entity.text)}"] if entity.text else [])])


def _marked_line(entry: Entry) -> str:
    return f"{entry_line(entry)} (private)" if entry.audience else entry_line(entry)


def scene_lines(scene: Scene) -> list[str]:
    """Word a scene's time, place, cast and turn order, a line each."""
    facts = {
        "Time": scene.time,
        "Place": scene.place,
        "Present": ", ".join(scene.present),
        "Turn order": ", ".join(scene.order),
    }
    return [f"{name}: {value}" for name, value in facts.items() if value]
