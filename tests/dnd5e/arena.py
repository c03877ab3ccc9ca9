"""A 5e board with no table around it, and characters to put on it."""

from dataclasses import replace
from random import Random

from bot.domain.campaign import Lethality
from bot.domain.decisions import DecisionKind
from bot.domain.dnd5e.characters import Belonging, Build, Character, ClassLevels, Feature, KnownSpell
from bot.domain.dnd5e.names import ABILITIES
from bot.domain.fights import Act, FightOrder, Intent, Side
from bot.domain.state import EntityKind, Scene, Sheet
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.rules.dnd5e.creatures import monster_lines
from bot.engine.rules.dnd5e.monsters import find_monster
from bot.engine.rules.systems import shipped_system
from bot.engine.state.referee import calls, rests
from bot.engine.state.referee.board import Board, TableTerms
from bot.engine.state.referee.muster import Troop
from bot.engine.state.sheets import entries
from bot.engine.wording.results import result_lines
from tests.referee.helpers import Loaded


def hero(name, kind, level=5, items=(), spells=(), features=(), scores="16 14 14 16 16 16", **build):
    """With the default scores, the proficiency bonus at level 5 makes +6 to hit, and a DC of 14."""
    classes = (ClassLevels(kind, level, build.pop("subclass", "")),)
    spells = tuple(each if isinstance(each, KnownSpell) else KnownSpell(each) for each in spells)
    features = tuple(each if isinstance(each, Feature) else Feature(each) for each in features)
    character = Character(
        name=name,
        build=Build(classes=classes, spells=spells, features=features, **build),
        scores=dict(zip(ABILITIES, map(int, scores.split()), strict=True)),
        items=[Belonging(each) for each in items],
    )
    return replace(sheet_of(character), id=name.lower(), player_id=name)


def monster(kind, name="", **changes):
    block = replace(find_monster(kind) if isinstance(kind, str) else kind, **changes)
    name = name or block.name
    return entries.put(
        Sheet(id=name.lower(), kind=EntityKind.NPC, name=name, monster=block), *monster_lines(block)
    )


def dummy(name="Dummy", **changes):
    """Takes a lot, and does nothing."""
    plain = {"hp": 500, "ac": 10, "powers": (), "multiattack": (), "scores": (10,) * 6, "saves": ()}
    return monster("Commoner", name, **plain | changes)


def use(who, using="", *targets, **more):
    return Intent(who.lower(), Act.ATTACK, tuple(each.lower() for each in targets), using, **more)


class Arena:
    """Every die shows its `faces` unless a pattern has loaded it. With a `seed`, the others are random."""

    def __init__(self, monkeypatch, *sheets, seed=None, **terms):
        terms = TableTerms(**{"lethality": Lethality.DEADLY, "enemy_numbers": True} | terms)
        self.board = Board(shipped_system("dnd5e"), "", terms, {each.id: each for each in sheets}, Scene())
        self.patterns, self.seed, self.uses = [], seed, 0
        monkeypatch.setattr(Board, "random", lambda _, key: self._dice(key))

    def _dice(self, key):
        for pattern, faces in self.patterns:
            if all(word.replace("_", " ") in key.lower() + "$" for word in pattern.split()):
                return Loaded(*faces)
        if self.seed is not None:
            return Random(f"{self.seed}{key}")
        is_amount = any(
            word in key for word in ("damage", "healing", "added", "hit die", "deflect", "/start")
        )
        return Loaded(4 if is_amount and not key.endswith(("save", "concentration")) else 10)

    def load(self, pattern, *faces):
        self.patterns.insert(0, (pattern, faces))

    def run(self, call):
        board = self.board.with_pieces(self.board.pieces)
        calls.run(board, call)
        self.board = board
        return self.said

    @property
    def said(self):
        return "\n".join(
            line
            for each in self.board.log
            for line in ([each] if isinstance(each, str) else result_lines([each]))
        )

    def start(self, *intents, zone=0, first="party", together=True, **troop):
        """By sides, so that the order does not hang on dice."""
        sheets = self.board.sheets.values()
        foes = [each for each in sheets if not each.player_id]
        troops = [Troop(tuple(each for each in sheets if each.player_id), Side.PARTY)]
        troops += [
            Troop(each, Side.ENEMIES, zone, **troop) for each in ([tuple(foes)] if together else zip(foes))
        ]
        later = Side.PARTY if first != "party" else None
        return self.run(calls.FightCall(tuple(troops), intents, FightOrder.SIDES, later))

    def play(self, *intents, **more):
        return self.run(calls.FightCall(intents=intents, **more))

    def use(self, *intents):
        self.uses += 1
        return self.run(calls.UseCall(intents, tuple(f"use {self.uses}.{n}" for n in range(len(intents)))))

    def choose(self, who, choice):
        decision = next(
            it for it in self.board.scene.decisions if it.who == who.lower() and it.kind is DecisionKind.POWER
        )
        said = self.run(calls.AnswerCall(decision.id, choice, who.lower()))
        return f"{said}\n{self.play()}" if decision.holds else said

    def rest(self, kind, **dice):
        self.board = self.board.with_pieces(self.board.pieces)
        party = [key for key, each in self.board.sheets.items() if each.player_id]
        rests.rest(self.board, kind, party, None, party, dice)

    def count(self, who, line="HP"):
        found = entries.find(self.board.sheets[who.lower()], line, "resource", "item")
        return found.count if found else None

    def lost(self, who):
        health = self.board.sheets[who.lower()].health
        return health.maximum - health.count

    def set(self, who, line, count):
        self.board.put(who.lower(), replace(self.board.line(who.lower(), line, "resource"), count=count))

    def conditions(self, who):
        return [each.name for each in self.board.sheets[who.lower()].section("condition")]

    def choices(self, who):
        return [
            it.name for each in self.board.scene.decisions if each.who == who.lower() for it in each.choices
        ]
