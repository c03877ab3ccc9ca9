from bot.domain.results import Deed, EntryChange, Happened, SheetChanged, TrackerWritten
from bot.domain.state import EntityKind, Entry, Section
from bot.domain.story import Outcome, Turn
from bot.engine.memory.rewards import rewards_of
from bot.engine.wording.results import result_lines


def worded(*results_by_turn, shared=()):
    played = [Turn(1, "", "", (), "", Outcome(results=tuple(each)), 0) for each in results_by_turn]
    return result_lines(rewards_of(played, shared))


def moved(section, name, was, now, *, who="Mira", kind=EntityKind.CHARACTER):
    lines = [None if each is None else Entry(section, name, each) for each in (was, now)]
    return SheetChanged(who, kind, (EntryChange(*lines),))


def test_experience_is_what_was_earned_whatever_was_spent_or_held_before():
    first = [Happened(Deed.EARNS, amount=150), moved(Section.RESOURCE, "XP", None, 6650)]
    assert worded(first, [moved(Section.RESOURCE, "XP", 6650, 0)]) == ["Mira +150 XP"]


def test_change_is_shown_with_what_was_spent_and_spending_alone_is_no_reward():
    spent = moved(Section.MONEY, "gp", 5, 4)
    assert worded([spent]) == []
    assert worded([spent, moved(Section.MONEY, "sp", None, 9)]) == ["Mira −1 gp · +9 sp"]


def test_only_the_party_s_sheets_count():
    loot = [moved(Section.ITEM, "key", None, 1, who=who, kind=EntityKind.NPC) for who in ("Ogre", "The crew")]
    assert worded(loot, shared={"The crew"}) == ["The crew +1 key"]


def test_a_standing_counts_if_it_ends_higher():
    def standing(name, was, now):
        return TrackerWritten(name, EntityKind.STANDING, was, now)

    evening = (
        [standing("Eels", 0, 2), standing("Watch", 1, 2)],
        [standing("Eels", 2, 1), standing("Watch", 2, 0)],
    )
    assert worded(*evening) == ["⚖️ Eels 0 → 1"]


def test_a_new_level_is_shown_without_what_follows_from_it():
    def stat(name, was, now):
        return EntryChange(Entry(Section.STAT, name, text=was), Entry(Section.STAT, name, text=now))

    def pool(name, was, now):
        return EntryChange(Entry(Section.RESOURCE, name, was, was), Entry(Section.RESOURCE, name, now, now))

    changes = (
        pool("HP", 12, 20),
        pool("Hit dice", 1, 2),
        stat("Class", "Fighter 1", "Fighter 2"),
        stat("Level", "1", "2"),
    )
    assert worded([SheetChanged("Mira", EntityKind.CHARACTER, changes)]) == [
        "Mira Level 1 → 2 · max HP 12 → 20"
    ]
