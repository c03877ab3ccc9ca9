import ast
import io
from pathlib import Path
from string import Formatter

import pytest
from babel import Locale
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.support import Translations

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Count, Language, Listed, Phrase

ROOT = Path(__file__).parents[1]
# Where each takes its key. The command line and the settings speak to the operator alone, in English.
KEYED = {
    **dict.fromkeys(
        ("Phrase", "LongtaleError", "NotAllowed", "StorageError", "DamagedFile", "CapReached"), 0
    ),
    **dict.fromkeys(("OutOfCredits", "NotJson", "Damaged", "OutOfDate"), 0),
    **{"ModelError": 1, "tidy_name": 1, "require_admin": 1, "require": 2, "within": 2},
}
PARTS = ("cogs", "bot/domain", "bot/engine", "bot/formats", "bot/models", "bot/store")


def polish():
    catalogue, packed = Catalog("pl"), io.BytesIO()
    catalogue.add("{who} lack {sum}.", "{who}: brakuje {sum}.")
    catalogue.add(("coin", "coins"), ("moneta", "monety", "monet"))
    catalogue.add("{refusal} Nothing was changed.", "{refusal} Nic nie zmieniono.")
    write_mo(packed, catalogue)
    return Language(Locale("pl"), Translations(io.BytesIO(packed.getvalue())))


def test_one_refusal_is_worded_for_each_reader():
    lack = LongtaleError("{who} lack {sum}.", who=Listed(["Ana", "Ben", "Cho"]), sum=Count(12_002, "coin"))
    refusal = LongtaleError("{refusal} Nothing was changed.", refusal=lack)
    assert str(refusal) == "Ana, Ben and Cho lack 12,002 coins. Nothing was changed."
    assert refusal.worded(polish()) == "Ana, Ben i Cho: brakuje 12\xa0002 monety. Nic nie zmieniono."


@pytest.mark.parametrize(
    ("number", "words"),
    [
        (0, "0 coins"),
        (1, "1 coin"),
        (1.0, "1 coin"),
        (1.2, "1.2 coins"),
        (1000, "1,000 coins"),
        (10**30, f"{10**30:,} coins"),
    ],
)
def test_counts(number, words):
    assert str(Count(number, "coin")) == words


@pytest.mark.parametrize("typed", ["{name}", "{0.__class__}", "{", "100%s"])
def test_what_people_typed_stays_text(typed):
    assert str(Phrase("No “{name}”.", name=typed)) == f"No “{typed}”."
    assert str(Listed([typed, "{1}"], "or")) == f"{typed} or {{1}}"
    assert str(LongtaleError(typed)) == typed


def keyed_calls():
    for path in sorted(path for part in PARTS for path in (ROOT / part).rglob("*.py")):
        for call in ast.walk(ast.parse(path.read_bytes())):
            name = getattr(getattr(call, "func", None), "id", None)
            if name in KEYED and len(call.args) > KEYED[name]:
                yield f"{path.relative_to(ROOT)}:{call.lineno}", name, call.args[KEYED[name]], call.keywords


def is_worded_early(key):
    if isinstance(key, ast.Call) and getattr(key.func, "id", None) in ("Phrase", "Listed"):
        return False
    return any(
        isinstance(each, ast.JoinedStr | ast.BinOp)
        or getattr(each, "id", None) == "str"
        or getattr(each, "attr", None) in ("format", "join")
        for each in ast.walk(key)
    )


def test_no_refusal_is_put_into_words_where_it_is_raised():
    assert [place for place, _, key, _ in keyed_calls() if is_worded_early(key)] == []


def test_every_key_is_given_the_arguments_that_it_names():
    wrong = [
        place
        for place, name, key, given in keyed_calls()
        if KEYED[name] == 0 and isinstance(key, ast.Constant) and all(each.arg for each in given)
        if {each[1] for each in Formatter().parse(key.value) if each[1]} != {each.arg for each in given}
    ]
    assert wrong == []
