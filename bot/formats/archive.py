"""Longtale's archive: a zip with a manifest, and for each branch a JSON Lines file for each table."""

import base64
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import IO, Any

from pydantic import BaseModel, Field, ValidationError

from bot.domain.archive import Snapshot
from bot.domain.campaign import Options
from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase
from bot.engine.transfer.importing.bundle import Bundle
from bot.formats.decoding import DOCUMENT_LIMIT, MB, at_most, misfit, no_bomb, no_larger, parse_json, text_of
from bot.formats.recognise import KNOWN, read_document
from bot.store.maintenance import archives
from bot.store.maintenance.archives import Damaged

SIGNATURE = b"PK\x03\x04"
FORMAT = "longtale-archive"
VERSION = 1  # of this layout. The tables have the version of the schema that they were written in.
MANIFEST = "longtale.json"
UNPACKED_LIMIT = 2048 * MB
INFLATION_LIMIT = 100  # times the packed size, once past:
_SMALL_ARCHIVE = 4 * MB
MEMBER_LIMIT = 20_000
BRANCH_LIMIT = 200
ROWS_LIMIT = 20_000_000
_ROW_LIMIT = 8 * MB
_MEMBER = b"PK\x01\x02"


class _Manifest(BaseModel):
    format: str
    version: int
    schema_version: int = Field(ge=1)
    name: str
    options: Options
    created_at: float = Field(ge=0, lt=1e11)
    branches: list[str] = Field(min_length=1, max_length=BRANCH_LIMIT)


def write_archive(snapshot: Snapshot) -> bytes:
    """Pack a snapshot as an archive's zip. Blocks."""
    manifest = _Manifest(
        format=FORMAT,
        version=VERSION,
        schema_version=archives.schema_version(),
        name=snapshot.name,
        options=snapshot.options,
        created_at=snapshot.created_at,
        branches=[name for name, _ in snapshot.branches],
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(MANIFEST, manifest.model_dump_json(indent=2, exclude_unset=True))
        for number, (_, path) in enumerate(snapshot.branches, start=1):
            for table, rows in archives.tables(path):
                with packed.open(f"branch-{number}/{table}.jsonl", "w") as member:
                    for row in rows:
                        member.write(f"{json.dumps(row, ensure_ascii=False, default=_blob)}\n".encode())
    return buffer.getvalue()


def _blob(value: bytes) -> dict[str, str]:
    return {"base64": base64.b64encode(value).decode()}


def read_zip(data: bytes, folder: Path, filename: str = "") -> Snapshot | Bundle:
    """Read a zip: an archive, with its files made in `folder`, or a character card packed as CHARX."""
    at_most(data.count(_MEMBER), MEMBER_LIMIT, "files in its zip")
    with _unzipping(), zipfile.ZipFile(io.BytesIO(data)) as packed:
        names = packed.namelist()
        # Unpacking and packing again usually puts everything in a folder.
        if manifests := [name for name in names if name.rpartition("/")[2] == MANIFEST]:
            size = sum(each.file_size for each in packed.infolist())
            no_larger(size, UNPACKED_LIMIT, "An archive, once unpacked,")
            if size > max(_SMALL_ARCHIVE, INFLATION_LIMIT * len(data)):
                raise LongtaleError(
                    "That archive unpacks to over {limit} times its size, which is the limit.",
                    limit=INFLATION_LIMIT,
                )
            return _read_archive(packed, manifests[0].removesuffix(MANIFEST), folder)
        if "card.json" in names:
            bundle = read_document(_document(packed, "card.json"), filename=filename)
            if len(names) > 1:
                bundle.leave_out("Files packed with the card", len(names) - 1)
            return bundle
        if len(names) == 1 and names[0].endswith(".json"):  # a scenario that was zipped to fit an upload
            return read_document(_document(packed, names[0]))
    if names and names[0] in ("[Content_Types].xml", "mimetype"):
        raise LongtaleError("That file is an office document. Save it as plain text or Markdown.")
    raise LongtaleError(
        "That zip is not a Longtale archive. Unpack it and import what is inside. {known}",
        known=Phrase(KNOWN),
    )


@contextmanager
def _unzipping() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
        raise LongtaleError(
            "That zip is damaged or cut short. If it came in parts, import them all together."
        ) from None


def _open(packed: zipfile.ZipFile, name: str) -> IO[bytes]:
    member = packed.getinfo(name)
    # The other methods unpack a whole block at once, however large it turns out to be.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & 1:
        raise LongtaleError(
            "That zip has a password or an unusual compression. Pack it again as an ordinary zip."
        )
    return packed.open(member)


def _document(packed: zipfile.ZipFile, name: str) -> Any:
    info = packed.getinfo(name)
    no_larger(info.file_size, DOCUMENT_LIMIT, "A JSON document")
    no_bomb(packed.start_dir, info.file_size)  # the size of all the members, since a header can claim any
    with _open(packed, name) as member:
        return parse_json(text_of(member.read(info.file_size)))


def _read_archive(packed: zipfile.ZipFile, root: str, folder: Path) -> Snapshot:
    manifest = _manifest(_document(packed, root + MANIFEST))
    branches = []
    for number, name in enumerate(manifest.branches, start=1):
        pattern = re.compile(rf"{re.escape(root)}branch-{number}/(\w+)\.jsonl")
        members = filter(None, map(pattern.fullmatch, packed.namelist()))
        path = folder / f"{number}.db"
        archives.build(path, manifest.schema_version, {each[1]: _rows(packed, each[0]) for each in members})
        branches.append((name, path))
    sums = sorted(
        (each.filename.removeprefix(root), each.CRC) for each in packed.infolist() if each.file_size
    )
    fingerprint = blake2b(json.dumps(sums).encode(), digest_size=16).hexdigest()
    return Snapshot(manifest.name, manifest.options, manifest.created_at, tuple(branches), fingerprint)


def _manifest(fields: Any) -> _Manifest:
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise Damaged(Phrase("{manifest} is not its manifest", manifest=MANIFEST))
    for name, newest in (("version", VERSION), ("schema_version", archives.schema_version())):
        if isinstance(fields.get(name), int) and fields[name] > newest:
            raise LongtaleError("That archive was written by a newer Longtale. Upgrade to import it.")
    try:
        return _Manifest.model_validate(fields)
    except ValidationError as error:
        raise Damaged(Phrase("{misfit}", misfit=misfit(error))) from None


def _rows(packed: zipfile.ZipFile, name: str) -> Iterator[archives.Fields]:
    with io.TextIOWrapper(_open(packed, name), encoding="utf-8-sig") as member:
        for place, line in enumerate(iter(lambda: member.readline(_ROW_LIMIT), ""), start=1):
            at_most(place, ROWS_LIMIT, "rows in one table")
            if line.isspace():
                continue
            try:
                yield {
                    column: base64.b64decode(value["base64"]) if isinstance(value, dict) else value
                    for column, value in json.loads(line).items()
                }
            except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
                raise Damaged(
                    Phrase("line {place} of {name} is not a row", place=place, name=name[-80:])
                ) from None
