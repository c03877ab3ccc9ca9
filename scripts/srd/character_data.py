"""What the compilers of classes and equipment share: reading the source's tables, and writing records."""

import gzip
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

DATA = Path(__file__).resolve().parents[2] / "bot/engine/rules/dnd5e/data"

Row = dict[str, Any]


def read_rows(source: Path, table: str) -> list[Row]:
    """Read one of Open5e's tables, zipped or not. Each row has its fields, and its key as `pk`."""
    zipped = source / f"{table}.json.gz"
    text = (
        gzip.decompress(zipped.read_bytes()) if zipped.exists() else (source / f"{table}.json").read_bytes()
    )
    return [{"pk": each["pk"], **each["fields"]} for each in json.loads(text)]


def table_rows(text: str) -> list[list[str]]:
    """List the cells of each row of the Markdown tables in a text."""
    rows = re.findall(r"^\|(.*)\|\s*$", text, re.MULTILINE)
    return [[cell.strip() for cell in row.split("|")] for row in rows if row.strip("-| ")]


def write_records(name: str, records: Sequence[object]) -> None:
    """Write a data file, one record to a line and with defaults left out."""
    lines = (TypeAdapter(type(each)).dump_json(each, exclude_defaults=True).decode() for each in records)
    (DATA / f"{name}.json").write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")
    print(f"{name}.json: {len(records)} records")
