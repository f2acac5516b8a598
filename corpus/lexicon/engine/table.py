"""One published table, as it is stored and as a process holds it."""

import json
import marshal
import zlib
from array import array
from bisect import bisect_left
from itertools import accumulate

from corpus.engine.graphs import ENTITY_BASE, code_of
from corpus.lexicon.engine.published import Rows


def pack(rows: Rows) -> bytes:
    return zlib.compress(json.dumps(rows, ensure_ascii=False, sort_keys=True).encode())


class Table:
    """All the rows share one buffer. As Python's objects they would take eight times the memory."""

    def __init__(self, packed: bytes) -> None:
        read = json.loads(zlib.decompress(packed))
        by_code = {code_of(graph): marshal.dumps(rows) for graph, rows in read.items()}
        self._codes = array("I", sorted(by_code))
        written = [by_code[code] for code in self._codes]
        self._starts = array("I", accumulate(map(len, written), initial=0))
        self._buffer = b"".join(written)

    def characters(self) -> list[str]:
        """Its graphs of one code point, in order."""
        return [chr(code) for code in self._codes if code < ENTITY_BASE]

    def rows(self, graph: str) -> list:
        at = bisect_left(self._codes, code := code_of(graph))
        if at == len(self._codes) or self._codes[at] != code:
            return []
        return marshal.loads(self._buffer[self._starts[at] : self._starts[at + 1]])
