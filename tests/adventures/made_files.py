"""Makes small PDFs and Word documents, so that no test needs anyone's adventure."""

import io
import textwrap
import zipfile

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from bot.formats.adventures.reading import read_adventure

FONTS = {"R": "Times-Roman", "B": "Times-Bold", "I": "Times-Italic"}
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def read(text, name="tale.md", pages=None):
    data = text if isinstance(text, bytes) else textwrap.dedent(text).encode()
    return read_adventure(data, name, pages)


def of_kind(adventure, *kinds):
    return [each for each in adventure.entries if each.kind in kinds]


def names(adventure, *kinds):
    return [each.name for each in of_kind(adventure, *kinds)]


def named(adventure, name):
    return next(each for each in adventure.entries if each.name == name)


def line(x, y, *runs, size=10):
    """Each run is words, or a font's letter and words."""
    shown = ""
    for font, text in (("R", run) if isinstance(run, str) else run for run in runs):
        shown += f"/{font} {size} Tf <{text.encode('cp1252').hex()}> Tj "
    return f"BT {x} {y} Td {shown}ET\n"


def column(x, y, text, font="R", width=52):
    return [line(x, y - 12 * at, (font, each)) for at, each in enumerate(textwrap.wrap(text, width))]


def pdf(*pages, bookmarks=(), **passwords):
    writer = PdfWriter()
    fonts = DictionaryObject()
    for letter, font in FONTS.items():
        fields = {"Type": "Font", "Subtype": "Type1", "BaseFont": font, "Encoding": "WinAnsiEncoding"}
        fonts[NameObject(f"/{letter}")] = DictionaryObject(
            {NameObject(f"/{key}"): NameObject(f"/{value}") for key, value in fields.items()}
        )
    for drawn in pages:
        page = writer.add_blank_page(612, 792)
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        stream = DecodedStreamObject()
        stream.set_data("".join(drawn).encode())
        page.replace_contents(stream.flate_encode())
    for title, number in bookmarks:
        writer.add_outline_item(title=title, page_number=number - 1)
    if passwords:
        writer.encrypt(**passwords)
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def paragraph(*runs, style="", more=""):
    """Each run is words, or its properties and words."""
    pairs = (("", run) if isinstance(run, str) else run for run in runs)
    written = "".join(f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>" for look, text in pairs)
    styled = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{styled}{more}</w:pPr>{written}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def in_list(number):
    """List 1 has bullets, and list 2 counts `B1.`, `B2.` and so on."""
    return f'<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{number}"/></w:numPr>'


def docx(*body):
    styles = "".join(
        f'<w:style w:styleId="{key}"><w:name w:val="{name}"/><w:basedOn w:val="{base}"/></w:style>'
        for key, name, base in [
            ("H1", "heading 1", ""),
            ("H2", "heading 2", ""),
            ("Room", "Room", "H2"),
            ("Q", "Quote", ""),
        ]
    )
    lists = "".join(
        f'<w:abstractNum w:abstractNumId="{at}"><w:lvl w:ilvl="0"><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl></w:abstractNum>'
        f'<w:num w:numId="{at}"><w:abstractNumId w:val="{at}"/></w:num>'
        for at, form, text in [(1, "bullet", "o"), (2, "decimal", "B%1.")]
    )
    return zipped(
        {
            "word/document.xml": f"<w:document {WORD}><w:body>{''.join(body)}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {WORD}>{styles}</w:styles>",
            "word/numbering.xml": f"<w:numbering {WORD}>{lists}</w:numbering>",
        }
    )


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return file.getvalue()
