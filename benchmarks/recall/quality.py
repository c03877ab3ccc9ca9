"""Hit rates, what each ingredient adds, and how often the Memory Bank speaks up."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

from benchmarks.recall.data import Query
from benchmarks.recall.stock import Stock, fused
from bot.domain.people import GM
from bot.domain.search import Embedding
from bot.domain.story import Move
from bot.engine.memory import memory_bank
from bot.engine.memory.search.ranking import KEYWORD_WEIGHTS, WEIGHTS, Signal, SignalWeights
from bot.engine.memory.search.turn_search import search_with
from bot.engine.table.table import Table
from bot.engine.transfer.importing.turns import PastTurn

Found = Sequence[Sequence[int]]  # the turns returned for each query
IDLE_MOVES = (Path(__file__).parent / "idle_moves.txt").read_text(encoding="utf-8").splitlines()
_IN_THE_PROMPT = 100  # turns, at the defaults


def row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{each:.2f}" if isinstance(each, float) else str(each) for each in cells),
        "|",
        flush=True,
    )


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


class Trial:
    """One embedding model, with every campaign indexed by it."""

    def __init__(self, tables: Mapping[str, Table], queries: Sequence[Query]) -> None:
        self.tables, self.queries = tables, queries
        self.sets = sorted({each.set for each in queries})
        self._embeddings: dict[str, Embedding | None] = {}

    async def embedding(self, query: Query) -> Embedding | None:
        if query.text not in self._embeddings:
            embedder = self.tables[query.campaign].house.embedder
            self._embeddings[query.text] = await embedder.query(query.text) if embedder else None
        return self._embeddings[query.text]

    async def find(
        self,
        weights: SignalWeights | None = None,
        *,
        vectors: bool = True,
        limit: int = 5,
        queries: Iterable[Query] = (),
    ) -> Found:
        found = []
        for query in queries or self.queries:
            table, embedding = self.tables[query.campaign], await self.embedding(query) if vectors else None
            hits = await search_with(table, query.text, embedding, viewer=GM, limit=limit, weights=weights)
            found.append([hit.turn for hit in hits])
        return found

    def of(self, wanted: Callable[[str], bool]) -> "Trial":
        """The part of it whose campaigns are wanted."""
        return Trial(self.tables, [each for each in self.queries if wanted(each.campaign)])

    def score(self, label: str, found: Found, top: int = 5) -> None:
        pairs = zip(self.queries, found, strict=True)
        hits = [(query.set, float(not query.turns.isdisjoint(turns[:top]))) for query, turns in pairs]
        row(label, *(f"{mean(hit for name, hit in hits if name == each):.3f}" for each in self.sets))


async def baselines(trial: Trial, stocks: Mapping[str, Stock]) -> None:
    heading("Hit@5 of the stock searches", "search", *trial.sets)
    by_words = [stocks[each.campaign].bm25(each.text) for each in trial.queries]
    by_cosine = [stocks[each.campaign].cosine(each.text) for each in trial.queries]
    trial.score("stock BM25", by_words)
    trial.score("stock MiniLM", by_cosine)
    trial.score("stock rank fusion", list(map(fused, by_words, by_cosine)))


async def hit_rates(trial: Trial, title: str) -> None:
    heading(title, "search", *trial.sets)
    found = await trial.find()
    trial.score("**Longtale**", found)
    trial.score("with no embedding model", await trial.find(vectors=False))
    trial.score("with every name misspelt", await trial.find(queries=map(_misspelt, trial.queries)))
    trial.score("in the top 1", found, 1)
    trial.score("in the top 15", await trial.find(limit=15), 15)


async def ingredients(trial: Trial) -> None:
    heading("What each ingredient adds", "search", *trial.sets)
    trial.score("keywords", await trial.find({Signal.KEYWORDS: 1}, vectors=False))
    trial.score(
        "+ nearness, the turns around, length and the GM's share",
        await trial.find(KEYWORD_WEIGHTS, vectors=False),
    )
    trial.score(
        "+ passage vectors",
        await trial.find({**KEYWORD_WEIGHTS, Signal.KEYWORDS: 0.15, Signal.GIST: 1}),
    )
    trial.score("+ word vectors (everything)", await trial.find())
    for signal in WEIGHTS:
        trial.score(f"everything but `{signal}`", await trial.find({**WEIGHTS, signal: 0}))


async def restraint(trial: Trial, name: str, turns: Sequence[PastTurn]) -> None:
    """`name` is the long campaign."""

    async def recalled(campaign: str, moves: Iterable[tuple[str, str]], last: int) -> list[int]:
        made = [Move(speaker, speaker, text, 0, 0, 0) for speaker, text in moves]
        parts = await memory_bank.memories(trial.tables[campaign], made, viewer=GM, last=last)
        return [part.covers[0] for part in parts if part.covers]

    end = turns[-1].number
    heading("The Memory Bank, which leaves out weak matches", "", *trial.sets)
    trial.score("Hit@5", [await recalled(each.campaign, [("", each.text)], end) for each in trial.queries])

    heading(f"How often it adds memories in {name}", "moves", "count", "share given any", "memories each")
    played = [each for each in turns[2 * _IN_THE_PROMPT :: 40] if each.actions]
    elsewhere = [each for each in trial.queries if each.campaign != name][::4]
    cases = {
        "moves that need none": [([("", text)], end) for text in IDLE_MOVES],
        "questions about other stories": [([("", each.text)], end) for each in elsewhere],
        "all the moves of a real turn (unlabelled)": [
            ([(each.speaker, each.text) for each in turn.actions], turn.number - _IN_THE_PROMPT)
            for turn in played
        ],
    }
    for label, asked in cases.items():
        if counts := [len(await recalled(name, moves, last)) for moves, last in asked]:
            row(label, len(counts), float(mean(map(bool, counts))), float(mean(counts)))


def _misspelt(query: Query) -> Query:
    """Two letters change places in each capitalised word of five or more that does not start a sentence."""
    return replace(query, text=re.sub(r"(?<=[a-z,] [A-Z][a-z])([a-z])([a-z])(?=[a-z])", r"\2\1", query.text))
