"""Read a dictionary file, whichever of the three kinds it is."""

import bz2
import gzip
import lzma
import zlib
from pathlib import Path

from corpus import archives
from corpus.decoding import decode
from corpus.dictionaries.links import Contents
from corpus.dictionaries.own import read_own_table
from corpus.dictionaries.published import MOE_ROW, UNIHAN_ROW, read_moe, read_unihan
from corpus.tables import MAX_BYTES, read_rows
from jobs.errors import BadInput

OPENERS = {".bz2": bz2.open, ".xz": lzma.open, ".gz": gzip.open}
UNIHAN_MEMBER = "Unihan_Variants.txt"


def _unpacked(path: Path) -> tuple[str, bytes]:
    if path.suffix.lower() == ".zip":
        for member, data in archives.members(path):
            if member.name == UNIHAN_MEMBER:
                return member.name, data
        raise BadInput("{name} does not hold {member}.", name=path.name, member=UNIHAN_MEMBER)
    opener = OPENERS.get(path.suffix.lower())
    try:
        with (opener or open)(path, "rb") as file:  # type: ignore[operator]
            data = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadInput("{name} cannot be read: {cause}.", name=path, cause=cause) from None
    if len(data) > MAX_BYTES:
        raise BadInput("{name} is larger than {megabytes} MB.", name=path.name, megabytes=MAX_BYTES // 10**6)
    return path.stem if opener else path.name, data


def read_dictionary(path: Path, source: str, encoding: str = "utf-8") -> Contents:
    """`source` is the key for a scholar's own table; the published dictionaries bring their own."""
    name, data = _unpacked(path)
    if name.lower().endswith(".txt"):
        lines = decode(data, name, encoding).split("\n")
        first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
        if UNIHAN_ROW.match(first):
            return read_unihan(lines, name)
        if MOE_ROW.match(first):
            return read_moe(lines, name)
    return read_own_table(read_rows(data, name, encoding), name, source)
