"""Times the reading of made-up adventures in two dense columns, up to the longest book that an import takes.

python -m benchmarks.adventures
"""

import os
import resource
import textwrap

from bot.formats.adventures.reading import read_adventure
from tests.adventures.made_files import docx, line, paragraph, pdf

PROSE = (
    "The tide goes out so far that the boats lie on their sides in the mud. Three ghouls lurk under the hull of "
    "number {0}, where a chest holds {0} gp and a potion of healing. Anyone who wades out to it must be strong. "
)
ROOMS_A_PAGE = 6


def room(number):
    return f"Area {number}: Wreck", PROSE.format(number) * 4


def page(number):
    drawn = [line(50, 770, "Low Tide"), line(300, 25, str(number))]
    for at in range(ROOMS_A_PAGE):
        name, text = room(number * ROOMS_A_PAGE + at)
        x, y = 50 + 270 * (at // 3), 730 - 225 * (at % 3)
        drawn.append(line(x, y, ("B", name), size=14))
        drawn += [line(x, y - 16 - 12 * row, each) for row, each in enumerate(textwrap.wrap(text, 58))]
    return drawn


def books(pages):
    rooms = [room(number) for number in range(pages * ROOMS_A_PAGE)]
    yield pdf(*map(page, range(1, pages + 1)))
    yield docx(*(paragraph(name, style="H2") + paragraph(text) for name, text in rooms))
    yield "".join(f"## {name}\n\n{text}\n\n" for name, text in rooms).encode()


def processor_seconds():
    """Of this process and the one that reads a PDF. On an idle machine it is also the time that passes."""
    return sum(os.times()[:4])


def main():
    for pages in (75, 150, 300):
        for data in books(pages):
            began = processor_seconds()
            read = read_adventure(data, "book")
            seconds = processor_seconds() - began
            peak = max(
                resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
            )
            print(
                f"{pages} pages of {read.format:9}{read.words:8,} words{len(read.entries):7,} entries"
                f"{seconds:6.1f} s, largest process so far {peak // 1024} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
