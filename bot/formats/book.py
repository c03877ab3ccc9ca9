"""The book, as Markdown and as one HTML page. Of what was typed, only emphasis becomes markup."""

import re
from collections.abc import Iterator
from html import escape
from importlib.resources import files

from markdown_it import MarkdownIt

from bot.domain.story import MoveKind, Turn
from bot.engine.text import one_line, plural
from bot.engine.transfer.exporting.book_contents import Book, BookChapter
from bot.engine.wording.handouts import handouts_of, without_handouts
from bot.engine.wording.results import outcome_lines
from bot.engine.wording.rolls import move_text

_PROSE = MarkdownIt("zero", {"breaks": True}).enable(
    ["emphasis", "strikethrough", "backticks", "escape", "newline"]
)
# Play-by-post GMs set their narration off as a quotation, which a book has no need of.
_QUOTE_MARK = re.compile(r"^(?:>|>>>)(?: |$)", re.MULTILINE)
# Markdown readers drop whatever is quoted too deeply.
_DEEP_QUOTE = re.compile(r"^[ \t]*(?=(?:>[ \t]*){4})", re.MULTILINE)
_MARKED = re.compile(r"[*_~`\\\n]|^>")
_LIVE = re.compile(r"[\\`\[\]|#]|&(?=#?\w+;)|~(?=~~)")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def _about(book: Book) -> str:
    turns = sum(len(chapter.turns) for chapter in book.chapters)
    return f"{plural(len(book.chapters), 'chapter')}, {plural(turns, 'turn')}"


def _asides(turn: Turn) -> list[str]:
    rolls = [f"{move.speaker}: {move_text(move)}" for move in turn.moves if move.kind is MoveKind.ROLL]
    return [*rolls, *outcome_lines(without_handouts(turn.outcome))]


def write_markdown(book: Book) -> bytes:
    """Write the book as Markdown, with a table of contents."""
    blocks = [f"# {_literal(book.title)}", _about(book), _inert(book.premise), "## Contents"]
    blocks.append(
        "\n".join(
            f"- [{_literal(each.heading)}](#{_slug(each.heading)}) ({each.span})" for each in book.chapters
        )
    )
    for chapter in book.chapters:
        blocks += [f"## {_literal(chapter.heading)}", chapter.synopsis and f"*{_literal(chapter.synopsis)}*"]
        for turn in chapter.turns:
            for move in (each for each in turn.moves if each.kind is MoveKind.SAY):
                blocks.append(f"> **{_literal(move.speaker)}:** " + _inert(move.text).replace("\n", "\n> "))
            blocks.append(_inert(turn.narration))
            for handout in handouts_of(turn.outcome):
                words = _inert(handout.text).replace("\n", "\n> ")
                blocks.append(f"> ✉️ **{_literal(handout.name)}**\n>\n> {words}")
            if asides := _asides(turn):
                blocks.append(f"*{_literal(' · '.join(asides))}*")
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _inert(text: str) -> str:
    """Prose that can hold no tag, link, picture, heading, table or code."""
    text = _LIVE.sub(r"\\\g<0>", text).replace("<", "&lt;")
    lines = [_DEEP_QUOTE.sub(r"\\", line.strip()) for line in text.splitlines()]
    return "  \n".join(
        # A line of dashes would make a heading of the line above, in a quotation too.
        re.sub("[-=]", r"\\\g<0>", line, count=1) if not line.strip("-=> ") else line
        for line in lines
    ).replace("  \n  \n", "\n\n")


def _literal(text: str) -> str:
    return re.sub(r"[*_]|(?<!\\)~", r"\\\g<0>", _inert(one_line(text)))


def _slug(heading: str) -> str:
    """The anchor that GitHub and most editors give a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def write_html(book: Book) -> bytes:
    """Write the book as one HTML page that loads nothing else."""
    style = (files("bot.formats") / "book.css").read_text(encoding="utf-8")
    title = escape(book.title)
    lines = [
        '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>",
        f'<header>\n<h1 dir="auto">{title}</h1>\n<p class="about">{_about(book)}</p>',
        f"{_prose(book.premise)}</header>",
        '<nav id="contents">\n<h2>Contents</h2>\n<ol>',
        *(
            f'<li><a href="#chapter-{each.number}">{escape(each.heading)}</a> <span>{each.span}</span></li>'
            for each in book.chapters
        ),
        "</ol>\n</nav>\n<main>",
        *(line for chapter in book.chapters for line in _section(chapter)),
        "</main>\n</body>\n</html>\n",
    ]
    return "\n".join(lines).encode()


def _section(chapter: BookChapter) -> Iterator[str]:
    label = f"Chapter {chapter.number}"
    yield f'<section id="chapter-{chapter.number}">'
    yield f"<h2>{f'<small>{label}</small> {escape(chapter.title)}' if chapter.title else label}</h2>"
    if chapter.synopsis:
        yield f'<p class="synopsis">{escape(chapter.synopsis)}</p>'
    for turn in chapter.turns:
        yield f'<div id="turn-{turn.number}">'
        for move in (each for each in turn.moves if each.kind is MoveKind.SAY):
            yield f'<div class="move" dir="auto"><b><bdi>{escape(move.speaker)}</bdi></b> {_prose(move.text)}</div>'
        yield _prose(turn.narration)
        for handout in handouts_of(turn.outcome):
            title, words = escape(handout.name), escape(handout.text).replace("\n", "<br>")
            yield f'<blockquote dir="auto"><p><b>✉️ {title}</b></p><p>{words}</p></blockquote>'
        if asides := _asides(turn):
            yield f'<p class="notes">{escape(" · ".join(asides))}</p>'
        yield "</div>"
    yield '<p class="back"><a href="#contents">Contents</a></p>\n</section>'


def _prose(text: str) -> str:
    if _MARKED.search(text):
        return str(_PROSE.render(_QUOTE_MARK.sub("", text)))
    return f"<p>{escape(text)}</p>" if text else ""
