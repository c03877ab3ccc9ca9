"""Makes plain text of a description from D&D Beyond, Foundry or Roll20."""

import re
from html.parser import HTMLParser

from bot.engine.text import clip, one_line

TEXT_LIMIT = 1_500  # characters kept of each feature, spell or item
_MARKUP_SHARE = 8  # characters of markup that are read for each that can be kept
_BLOCKS = {"p", "br", "div", "li", "tr", "section", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
_UNSHOWN = {"script", "style"}
_MARKUP = re.compile(r"<(/?[A-Za-z][A-Za-z0-9-]{0,30}+)[^<>]*+>|(<!--[^<>]*+>)|<")
_LINKS = (
    # Foundry's: `@UUID[id]{label}`, `[[/r 1d6]]{label}`, `&Reference[prone]`, `[[/damage 1d6 fire]]`.
    (re.compile(r"(?:[@&]\w{1,20}\[[^\[\]]{0,300}\]|\[\[[^\[\]]{0,300}\]\])\{([^{}]{0,100})\}"), r"\1"),
    (re.compile(r"@(?:embed|uuid|compendium)\[[^\[\]]{0,300}\]", re.I), ""),
    (
        re.compile(r"[@&]\w{1,20}\[(?:\w{1,20}=)?([^\[\]|=]{0,100}?)(?:(?: \w{1,20}=|\|)[^\[\]]{0,200})?\]"),
        r"\1",
    ),
    (re.compile(r"\[\[(?:/\w{1,20} )?([^\[\]]{0,300})\]\]"), r"\1"),
    # D&D Beyond's: `[condition]prone[/condition]`.
    (re.compile(r"\[(\w{1,20})\]([^\[\]]{0,100})\[/\1\]"), r"\2"),
)


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._is_hidden = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._is_hidden = tag in _UNSHOWN
        self.parts.append("\n" if tag in _BLOCKS else " " if tag in ("td", "th") else "")

    def handle_endtag(self, tag: str) -> None:
        self._is_hidden = False
        self.parts.append("\n" if tag in _BLOCKS else "")

    def handle_data(self, data: str) -> None:
        if not self._is_hidden:
            self.parts.append(data)


def plain_text(markup: str, limit: int = TEXT_LIMIT) -> str:
    """Give the words of HTML or plain text, a paragraph to a line, with links as their labels."""
    reader = _Words()
    reader.feed(_MARKUP.sub(_simplified, markup[: limit * _MARKUP_SHARE]))
    reader.close()
    text = "".join(reader.parts)
    for link, label in _LINKS:
        text = link.sub(label, text)
    return clip("\n".join(filter(None, map(one_line, text.splitlines()))), limit)


def _simplified(found: re.Match[str]) -> str:
    """Leave only bare tags, and make text of any other `<`. The parser is slow on broken markup, or raises."""
    return f"<{found[1]}>" if found[1] else "" if found[2] else "&lt;"
