"""Draws an article, such as a monster or one part of a 5e sheet, as embeds that keep within Discord's limits."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import discord

from bot.engine.rules.dnd5e.articles import GAP, Article, Block, Line, joined
from bot.engine.text import pieces
from cogs.ui.answers import COLOUR, plain
from cogs.ui.controls import MAX_CHOICES
from cogs.ui.embed_parts import bar, fitted
from cogs.ui.splitting import length

LONGEST_PAGE = 3900  # which a description can hold
_LONGEST_LABEL = 200
_PIECE = 400  # characters of a long text, which escaping can double


@dataclass(slots=True)
class ArticlePage:
    """One page of an article, and the lines that begin on it."""

    embed: discord.Embed
    lines: list[Line] = field(default_factory=list)


def article_pages(article: Article, page_length: int = LONGEST_PAGE) -> list[ArticlePage]:
    """Lay an article out on pages of about so many characters. None has more topics than a select can offer."""
    pages = [_blank(article)]
    for block in article.blocks:
        heading = f"\n\n**{fitted(block.heading, _LONGEST_LABEL)}**\n" if block.heading else "\n"
        lead = heading
        for line in block.lines:
            is_full = not block.runs_on and line.about and _choices(pages[-1]) >= MAX_CHOICES
            for number, text in enumerate(_drawn(line, block)):
                so_far = pages[-1].embed.description or ""
                if length(so_far + lead + text) > page_length or (is_full and not number):
                    pages.append(_blank(article))
                    so_far, lead = pages[-1].embed.description or "", heading
                pages[-1].embed.description = (so_far + lead + text).lstrip("\n")
                pages[-1].lines += [] if number else [line]
                lead = " "
            lead = GAP if block.runs_on else "\n"
    return pages


def _blank(article: Article) -> ArticlePage:
    subtitle = f"*{fitted(article.subtitle, _LONGEST_LABEL)}*" if article.subtitle else None
    return ArticlePage(discord.Embed(title=fitted(article.title, 250), description=subtitle, colour=COLOUR))


def _choices(page: ArticlePage) -> int:
    return sum(bool(each.about) for each in page.lines)


def _drawn(line: Line, block: Block) -> Iterator[str]:
    """A line, in several pieces if it is long, so that it can run over a page."""
    first, *rest = [plain(each) for each in pieces(line.text, _PIECE)] or [""]
    colon = ":" if first and not block.runs_on else ""
    label = f"**{fitted(line.label, _LONGEST_LABEL)}{colon}**" if line.label else ""
    gauge = bar(*line.gauge) if line.gauge and line.gauge[1] else ""
    yield joined(gauge, label, first, "🤫" if line.is_private else "", gap=" ")
    yield from rest
