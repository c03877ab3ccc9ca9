"""python -m benchmarks.recall FOLDER... --keep DIR"""

import os

# Both searches get one thread. This has to come before numpy loads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.recall import data, languages, quality
from benchmarks.recall.speed import speed
from benchmarks.recall.stock import Stock, turn_vectors
from bot.cli.tables import local_game
from bot.engine.game import Game
from bot.logs import start_logging
from bot.models.embeddings import DEFAULT_MODEL
from bot.settings import Settings

PARTS = ("hits", "untuned", "stock", "ingredients", "bank", "languages", "mixed", "speed")


def is_tuned(campaign: str) -> bool:
    return campaign != data.UNTUNED and not data.is_foreign(campaign)


async def run(folders: list[Path], keep: Path, parts: list[str], other_models: list[str]) -> None:
    queries = [
        each for each in data.read_queries(folders) if "untuned" in parts or each.campaign != data.UNTUNED
    ]
    campaigns = data.read_campaigns(folders, queries)
    if not queries:
        raise SystemExit(f"{folders[0]} holds no campaign with queries. docs/recall.md describes the layout.")
    texts = {name: [*map(data.text_of, turns)] for name, turns in campaigns.items()}

    def settings(model: str) -> Settings:
        return Settings(data_dir=keep / Path(model).name, embedding_model=model, _env_file=None)

    async def trial_of(game: Game) -> quality.Trial:
        if not await game.house.embedder.load():
            raise SystemExit(1)
        return quality.Trial(
            {name: await data.indexed(game, name, each) for name, each in campaigns.items()}, queries
        )

    def stock(name: str) -> Stock:
        vectors = turn_vectors(texts[name], keep / f"stock-{name}.npy")
        return Stock([turn.number for turn in campaigns[name]], texts[name], vectors)

    async with local_game(settings(DEFAULT_MODEL)) as game:
        trial = await trial_of(game)
        tuned, untuned, foreign = map(trial.of, (is_tuned, data.UNTUNED.__eq__, data.is_foreign))
        if untuned.queries:
            await quality.hit_rates(untuned, "Hit@5 on a campaign that nothing was tuned on")
        if "stock" in parts:
            await quality.baselines(trial, {name: stock(name) for name in campaigns})
        if "languages" in parts and foreign.queries:
            await languages.hit_rates(foreign, "Other languages")
        if tuned.queries:
            by_length = sorted(filter(is_tuned, campaigns), key=lambda name: len(campaigns[name]))
            longest = by_length[-1]
            if "hits" in parts:
                await quality.hit_rates(tuned, "Hit@5 on the sets that the weights were fitted on")
            if "ingredients" in parts:
                await quality.ingredients(tuned)
            if "bank" in parts:
                await quality.restraint(tuned, longest, campaigns[longest])
            if "mixed" in parts and foreign.queries:
                await languages.mixed_tables(game, by_length[0], campaigns, queries)
            if "speed" in parts:
                await speed(game, tuned, longest, texts[longest])
    if other_models:
        quality.heading("Hit@5 with other models", "model", *trial.sets)
    for model in other_models:
        async with local_game(settings(model)) as game:
            trial = await trial_of(game)
            trial.score(model, await trial.find())


parser = argparse.ArgumentParser(prog="python -m benchmarks.recall", description="Measure search.")
parser.add_argument(
    "folders",
    nargs="+",
    type=Path,
    help="in each, a folder for each campaign, with its turns and its queries",
)
parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the indexes here, for a quick second run")
parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS)
parser.add_argument("--also", nargs="+", default=[], metavar="MODEL", help="other embedding models to try")
arguments = parser.parse_args()
start_logging("error")
with TemporaryDirectory() as scratch:
    asyncio.run(run(arguments.folders, arguments.keep or Path(scratch), arguments.only, arguments.also))
