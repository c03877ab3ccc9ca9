"""Reads a PDF in a process of its own.

PDFium is native code that is not safe in threads, and a small file can ask it for gigabytes. Apart, the worst that
a file can do is to be refused.
"""

import pickle
import subprocess
import sys
from contextlib import suppress

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase
from bot.formats.adventures.manuscript import Manuscript

SECONDS_LIMIT = 300
MEMORY_LIMIT = 2**30  # where the system enforces one, as Linux does
_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import answer; answer()"


def read_pdf_apart(data: bytes, pages: str | None) -> Manuscript:
    """Read a PDF's chosen pages, within the limits on time and memory."""
    try:
        child = subprocess.run(
            [sys.executable, "-c", _CHILD, *sys.path],
            input=pickle.dumps((data, pages)),
            capture_output=True,
            timeout=SECONDS_LIMIT,
            check=True,
        )
    except (subprocess.TimeoutExpired, subprocess.CalledProcessError) as error:
        raise LongtaleError(
            "That PDF is damaged, or takes too much time or memory to read. Try a shorter range of its pages."
        ) from error
    result: Manuscript | Phrase = pickle.loads(child.stdout)
    if isinstance(result, Phrase):
        raise LongtaleError(result)
    return result


def answer() -> None:
    """Be the child: take a file on standard input, and give its manuscript or a refusal on standard output."""
    from bot.formats.adventures.pdf import read_pdf

    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    result: Manuscript | Phrase
    try:
        result = read_pdf(*pickle.load(sys.stdin.buffer))
    except LongtaleError as refusal:
        result = refusal.phrase
    pickle.dump(result, sys.stdout.buffer)
