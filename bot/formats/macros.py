"""The {{placeholders}} of SillyTavern and character cards."""

import re

from bot.engine.transfer.importing.bundle import Bundle

_MACRO = re.compile(r"\{\{([^{}]*)\}\}|<(user|bot|char)>", re.IGNORECASE)
_NAME = re.compile(r"\w+")
_KOBOLD_ROLE = re.compile(r"\[(?:input|output|system)(?:_end)?\]")


def expand(text: str, character: str, bundle: Bundle, player: str = "") -> str:
    """Write a text's placeholders out. `character` and `player` are their names, where the file gives any."""
    stand_ins = {"user": player or "the player", "char": character or "the narrator"}
    changed: dict[str, None] = {}

    def replace(macro: re.Match[str]) -> str:
        body = (macro[1] or macro[2] or "").strip().lower()
        if (who := "char" if body == "bot" else body) in stand_ins:
            if who == "user" or not character:
                changed[f"{{{{{who}}}}} was written out as “{stand_ins[who]}”"] = None
            return stand_ins[who]
        if body.startswith("//"):
            bundle.leave_out("Comments in {{// macros}}")
        elif _KOBOLD_ROLE.fullmatch(body):  # they mark whose turn it is
            return macro[0]
        elif body not in ("original", "trim", "noop"):
            name = _NAME.match(body)
            bundle.leave_out(f"The {{{{{name[0] if name else ''}}}}} macro, which stays as written")
            return macro[0]
        return ""

    expanded = _MACRO.sub(replace, text).strip()
    bundle.remarks.update(changed.keys())
    return expanded
