"""Search outside English, and at tables that mix English with another language."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from benchmarks.recall import data
from benchmarks.recall.data import Query
from benchmarks.recall.quality import Trial, heading
from bot.engine.game import Game
from bot.engine.transfer.importing.turns import PastTurn

_MOST_MIXED = 2  # languages


async def hit_rates(trial: Trial, title: str) -> None:
    heading(title, "search", *trial.sets)
    for label, vectors in {"Longtale": True, "keywords alone": False}.items():
        found = await trial.find(vectors=vectors)
        for top in (1, 5):
            trial.score(f"{label}, hit@{top}", found, top)


async def mixed_tables(
    game: Game, english: str, campaigns: Mapping[str, Sequence[PastTurn]], queries: Sequence[Query]
) -> None:
    """Deal an English campaign and another into one, and ask each one's questions of it."""
    for in_one_turn, how in {False: "turn by turn", True: "in every turn"}.items():
        tables, asked = {}, []
        for other in [*filter(data.is_foreign, campaigns)][:_MOST_MIXED]:
            name = f"{other} {how}"
            turns, moved = mixed({each: campaigns[each] for each in (english, other)}, queries, in_one_turn)
            tables[name] = await data.indexed(game, name, turns)
            asked += [
                replace(
                    each, campaign=name, set=other if each.campaign == other else f"English beside {other}"
                )
                for each in moved
            ]
        await hit_rates(Trial(tables, asked), f"Two languages, {how}")


def mixed(
    campaigns: Mapping[str, Sequence[PastTurn]], queries: Sequence[Query], in_one_turn: bool
) -> tuple[list[PastTurn], list[Query]]:
    """The turns of the mixed campaign, and the queries with their answers' new numbers."""
    turns, numbers = [], {}
    for pair in zip_longest(*campaigns.values()):
        present = [(name, turn) for name, turn in zip(campaigns, pair, strict=True) if turn]
        for joined in [present] if in_one_turn else [[each] for each in present]:
            actions = tuple(action for _, turn in joined for action in turn.actions)
            narration = "\n".join(turn.narration for _, turn in joined).strip()
            turns.append(PastTurn(len(turns) + 1, actions, narration))
            numbers |= {(name, turn.number): len(turns) for name, turn in joined}
    return turns, [
        replace(each, turns=frozenset(numbers[each.campaign, turn] for turn in each.turns))
        for each in queries
        if each.campaign in campaigns
    ]
