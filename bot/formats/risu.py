"""RisuAI's lorebooks."""

from bot.domain.cards import Card
from bot.domain.phrases import Phrase
from bot.engine.transfer.importing.bundle import Bundle
from bot.formats.decoding import ENTRY_LIMIT, at_most
from bot.formats.json_fields import Features, Record
from bot.formats.macros import expand
from bot.formats.sillytavern_lore import without_decorators

_ENTRY: Features = {
    **dict.fromkeys(("id", "bookVersion", "loreCache", "folder", "useRegex")),  # its patterns have slashes
    "activationPercent": ("Trigger probability", 100),
}


def read_risu_lorebook(book: Record) -> Bundle:
    """Read a RisuAI lorebook as State Cards. As in RisuAI, keys match inside longer words."""
    bundle, entries = Bundle("RisuAI lorebook"), book.items("data")
    at_most(len(entries), ENTRY_LIMIT, "entries")
    for place, fields in enumerate(entries, start=1):
        entry = Record(fields, Phrase("Entry {place}", place=place))
        entry.absorb("extentions")  # as it is spelt there
        mode, secondary = entry.text("mode"), entry.keys("secondkey")
        if mode == "folder":
            bundle.leave_out("Folders")
            continue
        if not entry.flag("selective") and secondary:
            secondary = ()
            bundle.leave_out("Secondary keys that were switched off")
        text, decorators = without_decorators(entry.text("content"), bundle)
        always_on = entry.flag("alwaysActive") or mode == "constant" or "activate" in decorators
        bundle.cards.append(
            Card(
                name=entry.text("comment"),
                text=expand(text, "", bundle),
                keys=entry.keys("key"),
                secondary=secondary,
                always_on=always_on,
                enabled="dont_activate" not in decorators or "activate" in decorators,
                priority=round(entry.number("insertorder", default=100)),
                case_sensitive=entry.flag("risu_case_sensitive"),
                whole_words=False,
            )
        )
        entry.report_rest(_ENTRY, bundle)
    return bundle
