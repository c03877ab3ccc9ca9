"""Draws an article, such as a monster or one part of a 5e sheet, as embeds that keep within Discord's limits."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import discord

from bot.engine.rules.dnd5e.articles import GAP, Article, Line, Passage, joined
from bot.engine.text import pieces
from cogs.ui.answers import COLOUR, plain
from cogs.ui.controls import MAX_CHOICES
from cogs.ui.embed_parts import FIELD_LIMIT, bar, fitted
from cogs.ui.splitting import length

LONGEST_PAGE = 3900  # which a description can hold
_LONGEST_LABEL = 200
_PIECE = 380  # characters of a long text. With its label it fits in a field, though escaping can double it
_MOST_FIELDS = 25
_NO_NAME = "\u200b"  # of a field that carries on from the one before


@dataclass(slots=True)
class ArticlePage:
    """One page of an article, and the lines that begin on it."""

    embed: discord.Embed
    lines: list[Line] = field(default_factory=list)
    used: int = 0  # characters

    def add(self, text: str, heading: str, gap: str | None) -> None:
        """Put text under a heading. With a `gap` it follows on from what was last put there."""
        embed = self.embed
        self.used += length(text) + length(heading if gap is None else gap)
        if not heading:
            embed.description = joined(embed.description or "", text, gap=gap or "\n")
        elif gap is None or not embed.fields:
            embed.add_field(name=heading, value=text, inline=False)
        elif length(value := f"{embed.fields[-1].value}{gap}{text}") <= FIELD_LIMIT:
            embed.set_field_at(-1, name=embed.fields[-1].name, value=value, inline=False)
        else:
            embed.add_field(name=_NO_NAME, value=text, inline=False)


def article_pages(article: Article, page_length: int = LONGEST_PAGE) -> list[ArticlePage]:
    """Lay an article out on pages of about so many characters. None has more topics than a select can offer."""
    pages, heading = [_blank(article)], ""
    for block in article.blocks:
        gap = None if block.heading else "\n"
        heading = fitted(block.heading, _LONGEST_LABEL) or heading
        for line in block.lines:
            if _is_topic(line) and sum(map(_is_topic, pages[-1].lines)) == MAX_CHOICES:
                pages.append(_blank(article))
            for number, text in enumerate(_drawn(line, block)):
                if pages[-1].used + length(text) > page_length or len(pages[-1].embed.fields) == _MOST_FIELDS:
                    pages.append(_blank(article))
                pages[-1].add(text, heading, " " if number else gap)
                pages[-1].lines += [] if number else [line]
            gap = GAP if block.runs_on else "\n"
    return pages


def _is_topic(line: Line) -> bool:
    return bool(line.about and line.label)


def _blank(article: Article) -> ArticlePage:
    subtitle = f"*{fitted(article.subtitle, _LONGEST_LABEL)}*" if article.subtitle else ""
    embed = discord.Embed(title=fitted(article.title, 250), description=subtitle or None, colour=COLOUR)
    return ArticlePage(embed, used=length(subtitle))


def _drawn(line: Line, block: Passage) -> Iterator[str]:
    """A line, in several pieces if it is long, so that it can run over a page."""
    first, *rest = [plain(each) for each in pieces(line.text, _PIECE)] or [""]
    colon = ":" if first and not block.runs_on else ""
    label = f"**{fitted(line.label, _LONGEST_LABEL)}{colon}**" if line.label else ""
    gauge = bar(*line.gauge) if line.gauge and line.gauge[1] else ""
    yield joined(gauge, label, first, "🤫" if line.is_private else "", gap=" ")
    yield from rest
