import asyncio
import subprocess
import sys
import threading

import pytest
from structlog.testing import capture_logs

from bot.engine.memory.search.indexing import catch_up
from bot.models import embeddings, hub
from bot.models.embeddings import OnnxEmbedder
from tests.search.story import found, tell
from tests.support.bot_process import ROOT

encoder = pytest.importorskip("bot.models.encoder", reason="onnxruntime has no wheel here")

STORY = {
    3: "A fisherman repairs his roof while a boy skins a large snake.",
    6: "The priest blesses the harvest and rings the chapel bell.",
    9: "A physician stitches the wound and demands two coins.",
    12: "Wolves circle the camp until sunrise.",
    15: "The merchant weighs out pepper and cloves.",
    18: "\u200b \u0301",
}


@pytest.mark.settings(embedding_model=None)
async def test_the_default_model_finds_a_moment_that_shares_no_word_with_the_query(game):
    await tell(game.table, STORY, length=18)
    asked = {"the angler fixing a house": 3, "that doctor who sewed me up": 9, "a trader selling spices": 15}
    assert {query: await found(game.table, query, limit=1) for query in asked} == {
        q: [n] for q, n in asked.items()
    }
    embedding = await game.table.house.embedder.query("Xanthippus's 青龙")
    assert list(embedding.words) == ["xanthippus", "'", "s", "青", ""]
    assert embedding.english_only and game.table.house.embedder.english_only


class SlowEncoder:
    may_open, may_finish = threading.Event(), threading.Event()

    def __init__(self, name):
        self.may_open.wait(5)

    def query(self, text):
        return text

    def passage(self, text):
        self.may_finish.wait(5)
        return text


async def test_a_query_waits_neither_for_a_download_nor_for_indexing(monkeypatch):
    monkeypatch.setattr(encoder, "Encoder", SlowEncoder)
    monkeypatch.setattr(embeddings, "_OPENING_SECONDS", 0.01)
    embedder = OnnxEmbedder("slow")
    assert await embedder.query("raven") is None and not embedder.english_only
    SlowEncoder.may_open.set()
    assert await embedder.load()
    indexing = asyncio.gather(*(embedder.passages(["wolf"]) for _ in range(8)))
    await asyncio.sleep(0.01)
    assert await embedder.query("raven") == "raven" and not indexing.done()
    SlowEncoder.may_finish.set()
    await indexing


@pytest.mark.settings(embedding_model="some/model")
async def test_with_no_hub_it_says_so_once_plays_on_with_keywords_and_tries_again_later(game, monkeypatch):
    tries = []

    def fetch(repo, filename):
        tries.append(repo)
        raise hub.Unavailable("the hub could not be reached")

    monkeypatch.setattr(hub, "fetch", fetch)
    with capture_logs() as logs:
        await game.play("I feed the raven.", "It drops a thimble.")
        await game.play("I wait.")
        assert await found(game.table, "thimble") == [1]
        assert len(tries) == 1
        monkeypatch.setattr(embeddings, "RETRY_SECONDS", 0)
        await catch_up(game.table)
    (said,) = [each["event"] for each in logs if each["log_level"] != "info"]
    assert "some/model cannot be used: the hub could not be reached" in said and len(tries) == 2


async def test_a_folder_that_is_no_model_is_named_with_what_it_lacks(tmp_path):
    with capture_logs() as logs:
        assert not await OnnxEmbedder(str(tmp_path)).load()
    assert "the folder has no tokenizer.json" in logs[0]["event"]


EXITING = """
import threading, time
from bot.models import embeddings, encoder

began = threading.Event()

def slowly(*_):
    began.set()
    time.sleep({seconds})
    print("finished")

encoder._file = encoder._weights = lambda *_: encoder.Path("model.onnx")
{slow} = slowly
embeddings.OnnxEmbedder("some/model")._open()
began.wait()
"""


@pytest.mark.parametrize(
    ("slow", "seconds", "printed"),
    [("encoder.Encoder._load", 0.5, "finished"), ("encoder._weights", 600, "")],
)
def test_the_exit_waits_for_native_loading_and_not_for_a_download(slow, seconds, printed):
    program = EXITING.format(slow=slow, seconds=seconds)
    ran = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, timeout=120
    )
    assert (ran.returncode, ran.stdout.strip()) == (0, printed)
