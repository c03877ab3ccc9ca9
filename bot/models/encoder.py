"""An embedding model on onnxruntime. Everything here blocks, and may be called from several threads."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import regex
from tokenizers import Tokenizer, Truncation
from tokenizers.models import WordPiece

from bot.domain.search import Embedding, Floats, unit
from bot.domain.unspaced_scripts import EMBEDDED_APART
from bot.models import bert, hub
from bot.models.native_loading import NATIVE_LOADING

MOST_TOKENS = 256
_CHECKPOINT = "model.safetensors"
# Fastest first. A checkpoint serves only if it is a BERT.
MODEL_FILES = ("onnx/model_quantized.onnx", _CHECKPOINT, "onnx/model.onnx", "model.onnx")
_UNKNOWN = ("[UNK]", "<unk>")
_JOINS = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{EMBEDDED_APART}]]+", regex.V1)
# Unrelated to one another, so that all their vectors share is what the model gives to any text.
_ANYTHING = (
    "The guard looks you up and down, then waves the cart through the gate.",
    "Mira: I'm going to try the window. Does a fourteen do it?",
    "Sam: Thanks, that means a lot! How was your weekend with the kids?",
    "A red light blinks on the console as the engines shudder and fall silent.",
    "She was born in a small fishing town, and left it at sixteen to study law.",
    "You take nine points of damage as the creature's claws rake your shoulder.",
    "Okay, so what do we do now? I don't think we should tell him yet.",
    "Bread costs two coins at the market, and a room for the night is five.",
    "Snow covers the pass, and far below a river winds through dark forest.",
    "The detective found a torn letter and an empty glass beside the body.",
    "They danced and sang until morning, and nobody spoke about the war.",
    "Nobody knows who built the temple, or what its priests once prayed for.",
)
# Everyday words, none of which is English. A model that was trained on a language has a token for each of its.
_FOREIGN_WORDS = (
    "zwischen vielleicht gestern immer", "siempre cuando porque nunca", "toujours beaucoup jamais pourquoi",
    "quando depois ainda muito", "ancora questo sempre anche", "misschien altijd tussen omdat",
    "zawsze jeszcze bardzo tylko", "mycket alltid mellan eftersom", "mutta koska aina ennen",
    "sonra kadar olarak ancak", "dengan tidak sudah karena", "không người được những", "когда всегда теперь только",
    "είναι όταν μετά πολύ", "الذي عندما كانت هناك", "אבל היה יותר אחרי", "लेकिन बहुत नहीं और", "그리고 하지만 그러나",
    "但 因 已 她", "และ ไม่ เป็น",
)  # fmt: skip


class Encoder:
    """A loaded embedding model, which turns a text into vectors."""

    def __init__(self, name: str) -> None:
        """`name` is a repository on the hub, or a folder."""
        vocabulary, weights = _file(name, "tokenizer.json"), _weights(name)
        config = _file(name, "config.json") if weights.name == _CHECKPOINT else None
        with NATIVE_LOADING:
            self._load(name, vocabulary, bert.graph_of(weights, config) if config else weights)

    def _load(self, name: str, vocabulary: Path, graph: Path | bytes) -> None:
        tokenizer = Tokenizer.from_file(str(vocabulary))
        tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
        self._marks_continuations = isinstance(tokenizer.model, WordPiece)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # more would spin, and starve the event loop on a small machine
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        # The E5 family is trained to be told which side of a search a text is on.
        is_e5 = regex.search(r"(?<![a-z0-9])e5(?![a-z0-9])", Path(name).name.lower())
        self._asking, self._telling = ("query: ", "passage: ") if is_e5 else ("", "")
        self.english_only = not any(all(map(self._has_token, each.split())) for each in _FOREIGN_WORDS)
        self._centre = unit(
            np.sum([self._run(self._telling + each)[1].mean(axis=0) for each in _ANYTHING], axis=0)
        )

    def query(self, text: str) -> Embedding:
        """Embed a text that is searched with."""
        return self._embed(self._asking, text)

    def passage(self, text: str) -> Embedding:
        """Embed a text that is searched for."""
        return self._embed(self._telling, text)

    def _embed(self, prefix: str, text: str) -> Embedding:
        ids, tokens = self._run(prefix + text)
        own = slice(len(self._tokenizer.encode(prefix.strip()).ids) - 1, -1)
        words, starts = self._words(ids[own])
        vectors = np.add.reduceat(tokens[own], np.array(starts, dtype=np.intp), axis=0)
        return Embedding(unit(tokens.mean(axis=0)), words, unit(vectors), self._centre, self.english_only)

    def _has_token(self, word: str) -> bool:
        ids = self._tokenizer.encode(f" {word}").ids[1:-1]
        return len(ids) == 1 and self._tokenizer.id_to_token(ids[0]) not in _UNKNOWN

    def _run(self, text: str) -> tuple[list[int], Floats]:
        """One text at a time: a quantised model's answer depends on what else is in its batch."""
        ids = list(self._tokenizer.encode(text).ids)
        row = np.array([ids], dtype=np.int64)
        given = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        return ids, self._session.run(None, {name: given[name] for name in self._inputs})[0][0]

    def _words(self, ids: Sequence[int]) -> tuple[list[str], list[int]]:
        """The words that these tokens spell, and the token at which each starts."""
        words: list[str] = []
        starts = []
        for place, token in enumerate(self._tokenizer.id_to_token(each) or "" for each in ids):
            piece = "" if token in _UNKNOWN else token.removeprefix("##").lstrip("▁Ġ")
            continues = token.startswith("##") if self._marks_continuations else piece == token
            if continues and words and _JOINS.fullmatch(words[-1] + piece):
                words[-1] += piece
            else:
                words.append(piece)
                starts.append(place)
        return words, starts


def _weights(name: str) -> Path:
    folder = Path(name).expanduser()
    usable = [each for each in MODEL_FILES if each != _CHECKPOINT or bert.is_bert(_file(name, "config.json"))]
    if folder.is_dir():
        present = [each for each in usable if (folder / each).is_file()]
    else:
        present = [each for each in usable if hub.cached(name, each)] or hub.list_files(name)
    best = next((each for each in usable if each in present), None)
    if best is None:
        raise hub.Unavailable("it has neither an ONNX export nor a BERT checkpoint")
    return _file(name, best)


def _file(name: str, filename: str) -> Path:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return hub.fetch(name, filename)
    if not (folder / filename).is_file():
        raise hub.Unavailable(f"the folder has no {filename}")
    return folder / filename
