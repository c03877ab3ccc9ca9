"""Reads an adventure in Markdown or plain text, and drops the marks that only lay out a page."""

import html
import re
from collections.abc import Iterator

from bot.engine.text import tidy
from bot.formats.adventures.manuscript import Manuscript, ProseBlock, no_longer, unmarked
from bot.formats.adventures.plain_text import paragraphs, with_unmarked_headings, wrap_width
from bot.formats.note_outline import outline, split_front_matter

_TAGS = (
    "a|aside|b|big|blockquote|body|br|center|code|details|div|em|figcaption|figure|font|h[1-6]|head|hr|html|i|img|li"
    "|link|mark|meta|ol|p|pre|section|small|span|strong|sub|summary|sup|table|tbody|td|th|thead|title|tr|u|ul"
)
_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000000}+\)"
# Each pattern, in order, and what takes its place.
_REWRITES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"(?is)<(style|script)\b.*?(?:</\1>|\Z)|^```(?:metadata|css)\n.*?(?:^```|\Z)", ""),
        (r"<!-- ?| ?-->(?= *$)|%%", ""),  # a comment is the author's note to the GM
        (r"""<div class=['"](?:pageNumber|footnote)[^<>]*>[^<>]*</div>""", ""),
        (r"\{\{(?:pageNumber|footnote|watercolor|watermark|artist)[^{}]*\}\}", ""),
        (r"^ *\\(?:page|column)(?:break)?(?:Num)?\b.*|^:+ *$|^```\n```$", ""),
        (rf"!\[[^\[\]\n]*\](?:{_TARGET}|\[[^\[\]\n]*\])(?: ?\{{[^{{}}\n]*\}})?|!\[\[[^\[\]\n]*\]\]", ""),
        (rf"\[([^\[\]]*)\](?:{_TARGET}|\[[^\[\]\n]*\])", r"\1"),
        (r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]*)\]\]", r"\1"),
        (r"^ {0,3}\[[^\[\]\n]+\]: *(?:<?https?:|<?data:|[#/.]).*", ""),
        (r"^(> ?)\[![\w-]+\][+-]? *", r"\1"),
        (r"(?i)</?(?:b|strong)>|(?<![\w_])__(?=[^\s_])|(?<=[^\s_])__(?![\w_])", "**"),
        (r"(?i)</?(?:i|em)>", "*"),
        (r"(?i)<br ?/?>(?=[^\n|]{0,300}\|)|</t[dh]>", " "),
        (r"(?i)<br ?/?>\n?|</(?:p|tr|h[1-6])>", "\n"),
        (r"(?i)<li>", "\n- "),
        (rf"(?i)</?(?:{_TAGS})(?:\s[^<>]*)?/?>", ""),
        (r"\{\{[^\s{}]*+ ([^{}\n]*)\}\}|(?<=\S) ?\{[#.][^{}\n]*\}$", r"\1"),
        (r"(?<=\*) *:: *", " "),
        (r"""\\([.!#()\[\]+_&<>=~'"$-])|\\$""", r"\1"),
        (r"(?:\A|(?<=\n\n))={3,} *\n", ""),
        (r"^(#{2,6})(?=[^\W\d_]|\d+\.)|^(#)(?=[A-Z][a-z]* )", r"\1\2 "),
        (r"^(?:> ?)+(#{1,6}) +(.+)", r"> **\2**"),
        (r"^(?: {0,3}+>)++ ?(?:_{3,}|-{3,}) *\n", ""),
        (r"^_{3,} *$", ""),
    )
]
_HTML_HEADING = re.compile(r"(?i)<h([1-6])\b[^<>]*>")
_INVISIBLE = {
    **dict.fromkeys(map(ord, "\u00ad\u200b\u2060")),
    0xA0: " ",
    0x202F: " ",
    0x2028: "\n",
    0x0C: "\n\n",
}
_BOXES = ("descriptive", "quote", "readaloud", "read-aloud")
_MARKS = re.compile(r"^#{1,6} \S|\*\*\w|\]\(", re.MULTILINE)
_UNDERLINED = re.compile(
    r"(?:\A|(?<=\n\n)) {0,60}(\w[^\n]{0,80})\n {0,60}(([=~^*+-])\3{2,}) *$", re.MULTILINE
)
_FENCE = re.compile(r"^ {0,3}(?:```|~~~)[^`\n]*$", re.MULTILINE)


def read_text(text: str, *, named_markdown: bool) -> Manuscript:
    """Find the headings and paragraphs of a text, by Markdown's marks or else by how lines look."""
    properties, text = split_front_matter(tidy(text.translate(_INVISIBLE)) + "\n")
    is_markdown = named_markdown or bool(_MARKS.search(text))
    text = _without_layout(text)
    no_longer(characters=len(text))
    width = wrap_width(text)
    before, sections = outline(text)
    if not any(section.level for section in sections):
        before, sections = text, []
    blocks = list(paragraphs(before, width))
    for section in sections:
        if name := unmarked(section.heading):
            blocks.append(ProseBlock(name, section.level))
        blocks += paragraphs(section.body, width)
    if len(sections) < 2 or not is_markdown:
        blocks = with_unmarked_headings(blocks)
    title = (properties or {}).get("title")
    return Manuscript("Markdown" if is_markdown else "text", blocks, title if isinstance(title, str) else "")


def _without_layout(text: str) -> str:
    text = _HTML_HEADING.sub(lambda tag: "\n\n" + "#" * int(tag[1]) + " ", text)
    text = "\n".join(_boxed(text.expandtabs(4).split("\n")))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = _UNDERLINED.sub(_underlined, text)
    fences = list(_FENCE.finditer(text))
    if len(fences) % 2:  # one that is never closed would hide every heading after it
        text = text[: fences[-1].start()] + text[fences[-1].end() :]
    return re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), text).translate(_INVISIBLE)


def _underlined(found: re.Match[str]) -> str:
    """Make a heading of a line that is underlined for about its length, whatever it says."""
    if abs(len(found[1]) - len(found[2])) > 3 and found[3] != "=":
        return found[0]
    return "#" * {"=": 1, "-": 2}.get(found[3], 3) + " " + found[1]


def _boxed(lines: list[str]) -> Iterator[str]:
    """Drop the frames of Homebrewery and GM Binder, and quote the lines in those that are read aloud."""
    closer = ""
    for line in lines:
        bare = line.strip().lower()
        if bare.startswith(("{{", "<div ", "<blockquote")) and not bare.endswith(
            ("}}", "</div>", "</blockquote>")
        ):
            if any(box in bare[:60] for box in _BOXES):
                closer = "}}" if bare.startswith("{{") else "</"
            if bare.startswith("{{"):
                line = line.strip().partition(" ")[2]
            yield ""
        elif bare == "}}" or (closer and bare.startswith(closer)):
            closer = line = ""
        if closer and line.strip():
            yield "> " + line
        else:
            yield line.removesuffix("}}") if "{{" not in line else line
        if closer and bare.endswith(("}}", "</div>", "</blockquote>")):
            closer = ""
