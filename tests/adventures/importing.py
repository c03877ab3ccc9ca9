"""Small adventures, ways to bring one in, and a model that reads one."""

import io
import json
import re

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from bot.domain.adventure import PASSAGES, AdventureKind
from bot.engine.plot import adventure_hosting, adventure_reading_offer
from bot.engine.transfer.importing.importer import Destination
from bot.formats import transfer
from bot.store.campaign import adventure
from tests.support.engine import ANA

MILL = b"""# The Salt Mill

Carts have stopped coming from the mill on the marsh, and the reeve will pay to learn why.

## Start: The Causeway

Fog lies on the causeway. An overturned cart blocks the way, and its mule is gone.

## Locations

### 1. The Wheelhouse

The wheel turns though the sluice is shut. Nobody sees quillon at work here. It was quillon who drowned the miller.
Three mudlarks nest in the rafters. A tin whistle hangs from a nail.

### 2. The Undercroft

Brine stands knee deep between the pillars. The password of the smugglers is zanzibar.
"""
VILLAGE = b"""# Tern Hythe

A dozen huts on stilts stand where the river meets the marsh.

## The Eel and Lantern

The only inn serves smoked eel, and lets one dry room above its kitchen.
"""
# Words of the mill's text and headings, none of which is in its title.
HIDDEN = re.compile("causeway|wheelhouse|undercroft|quillon|mudlark|zanzibar|whistle|reeve", re.IGNORECASE)
_PASSAGE = re.compile(r'<passage n="(\d+)" name="([^"]*)"')


def long_text(rooms, word="hall"):
    """So many passages, with no run of words in common."""
    sections = (
        f"## The {word} {n}\n\n" + " ".join(f"{word}{n}x{at}" for at in range(12)) + "." for n in range(rooms)
    )
    return "\n\n".join(sections).encode()


def printed_book(pages):
    """A PDF with a heading and a paragraph on each page."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for letter in "bcdfghjklm"[:pages]:
        page, stream = writer.add_blank_page(612, 792), DecodedStreamObject()
        lines = [f"BT /F 20 Tf 72 640 Td (The {letter.upper()}arrow Gate) Tj ET"]
        for row, vowel in enumerate("aeiou"):
            words = " ".join(f"{letter}{vowel}{each}ing" for each in "bdglmnprst")
            lines.append(f"BT /F 10 Tf 72 {610 - 12 * row} Td ({words}.) Tj ET")
        stream.set_data("\n".join(lines).encode())
        page.replace_contents(stream)
        page[NameObject("/Resources")] = DictionaryObject(
            {NameObject("/Font"): DictionaryObject({NameObject("/F"): font})}
        )
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


async def bring_adventure(game, *files, channel="10", by=ANA, pages=None):
    """Each file is a name and its bytes. Returns the table and the report."""
    to = Destination(game.game, "1", channel, by)
    return await transfer.import_adventure(to, [transfer.Parcel(*each) for each in files], pages=pages)


async def entries_of(table, kinds=tuple(AdventureKind)):
    async with table.db.read() as sql:
        return await adventure.listed(sql, kinds)


async def passages_of(table):
    return await entries_of(table, PASSAGES)


async def file_names(table):
    return list(dict.fromkeys(each.file for each in await entries_of(table)))


async def progress(table):
    return (await adventure_hosting.overview(table, ANA)).progress


def material(body):
    return body["messages"][0]["content"][0]["text"]


def reader(**finds):
    """For `ModelServer.scribe`: it sums up every passage, and claims these finds in each."""

    def answer(body):
        blank = {"people": [], "secrets": [], "monsters": [], "treasure": []}
        passages = _PASSAGE.findall(material(body))
        return json.dumps(
            {"passages": [{"n": int(n), "gist": f"About {name}.", **blank, **finds} for n, name in passages]}
        )

    return answer


async def have_it_read(table):
    offer = await adventure_reading_offer.estimate(table, ANA)
    await adventure_reading_offer.accept(table, ANA, offer.mark)
    await table.idle()
    return offer
