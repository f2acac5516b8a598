"""The index's folders: immutable parts, and a manifest that names the current ones.

Readers take no lock. A writer holds one, finishes its part, and then replaces the manifest in one step,
so that a reader, on any host, sees the index before or after and a crash leaves only a stray folder.
"""

import json
import logging
import math
import os
import shutil
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

from filelock import FileLock

from common.files import replacing
from common.progress import N_
from corpus.search.engine import register, segment
from corpus.search.engine.building import write_segment
from corpus.search.engine.files import Folder, flush_to_disk, state_of
from corpus.search.engine.index import Index
from corpus.search.engine.register import Register
from corpus.search.engine.segment import Segment

logger = logging.getLogger(__name__)

SEGMENT_GRAPHS = 24_000_000
"""Larger segments answer faster; smaller ones are quicker to rewrite when a document is deleted."""
SMALL = 1 / 24
"""So much of a full segment is written in about a second."""
MOST_SUPERSEDED = 8
"""How many segments may hold earlier revisions. Each slows the first search for parallels in a process."""
GRACE_SECONDS = 3600
"""How long a replaced segment is kept. On a network share, deleting it would break hosts still reading it."""

Entry = tuple[str, int, str]
"""A document's collection, key and digest."""
Loader = Callable[[str, Sequence[int]], Iterable[tuple[int, str, Any]]]
"""Gives (key, digest, content) for those of a collection's keys that still exist."""
Part = TypeVar("Part", bound=Folder)


class _Parts(ABC, Generic[Part]):
    format: str
    stage: str
    _read: Callable[[Path], Part]
    _write: Callable[[Path, str, Sequence[tuple[int, str, Any]]], None]

    def __init__(self, folder: Path, segment_graphs: int = SEGMENT_GRAPHS) -> None:
        self.folder = folder
        self.segment_graphs = segment_graphs
        self.is_damaged = False
        """Whether anything could not be read, when the parts were last asked for."""
        self._manifest = folder / "manifest.json"
        self._opened: dict[tuple[str, frozenset], Part | None] = {}

    def parts(self) -> list[Part]:
        """The current ones. One that is damaged is left out, so an update will write it again."""
        names, before = self._names(), self._opened
        states = [(name, state_of(self.folder / name)) for name in names or ()]
        self._opened = opened = {key: before[key] if key in before else self._open(key[0]) for key in states}
        parts = [part for part in opened.values() if part is not None]
        self.is_damaged = names is None or len(parts) < len(names)
        return parts

    def _open(self, name: str) -> Part | None:
        try:
            return self._read(self.folder / name)
        except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
            logger.warning("Leaving out the damaged index segment %s: %s", name, error)
            return None

    def plan(
        self, wanted: Mapping[Entry, int], rebuild: bool = False, hasty: bool = False
    ) -> list[list[Entry]]:
        """The documents of each segment that must be written, given every document's length.

        A `hasty` plan is in proportion to what is new. It leaves long merges and removals to the next.
        """
        held = [] if rebuild else list(self._held(wanted, hasty).values())
        indexed = {entry for entries in held for entry in entries}
        batches: list[list[Entry]] = []
        for collection in sorted({entry[0] for entry in wanted}):
            new = [entry for entry in wanted if entry[0] == collection and entry not in indexed]
            own = [entries for entries in held if entries[0][0] == collection]
            batches += self._divided(list(dict.fromkeys(self._merged(new, own, wanted, hasty))), wanted)
        return batches

    def _divided(self, entries: list[Entry], lengths: Mapping[Entry, int]) -> list[list[Entry]]:
        """Into batches of like size, so that the workers who write them finish together."""
        total = sum(lengths[entry] for entry in entries)
        share = total / max(math.ceil(total / self.segment_graphs), 1)
        batches, size = list[list[Entry]](), 0
        for entry in entries:
            if not batches or size > share or size + lengths[entry] > self.segment_graphs:
                batches.append([])
                size = 0
            batches[-1].append(entry)
            size += lengths[entry]
        return batches

    def _merged(
        self, new: list[Entry], held: list[list[Entry]], lengths: Mapping[Entry, int], hasty: bool
    ) -> list[Entry]:
        """Absorbing segments of like size keeps their number logarithmic in the number of imports."""
        pending, size, most = list(new), sum(lengths[entry] for entry in new), self.segment_graphs
        if hasty:
            most = min(most, max(3 * size, int(SMALL * most)))
        is_needed = bool(new)
        for own, entries in sorted((sum(lengths[entry] for entry in entries), entries) for entries in held):
            if pending and own <= min(2 * size, most - size):
                pending, size, is_needed = pending + entries, size + own, True
            elif not (is_needed or hasty):
                pending, size = entries, own
        return pending if is_needed else []

    def _held(self, wanted: Mapping[Entry, int], hasty: bool) -> dict[str, list[Entry]]:
        """The wanted documents of each part that may stay."""
        held = {part: [entry for entry in part.entries if entry in wanted] for part in self.parts()}
        stale = {part: own for part, own in held.items() if len(own) < len(part.entries)}
        large = [
            part
            for part, own in stale.items()
            if sum(map(wanted.__getitem__, own)) > SMALL * self.segment_graphs
        ]
        staying = self._tolerated(stale, large, wanted) + large * hasty
        return {part.folder.name: own for part, own in held.items() if part in staying or part not in stale}

    @abstractmethod
    def _tolerated(
        self, stale: Mapping[Part, list[Entry]], large: list[Part], wanted: Mapping[Entry, int]
    ) -> list[Part]:
        """Of the parts that hold more than is wanted, those that are not worth writing again."""

    def update(
        self,
        wanted: Mapping[Entry, int],
        load: Loader,
        rebuild: bool = False,
        have_written: Callable[[list[list[Entry]]], Iterable[str]] | None = None,
        hasty: bool = False,
    ) -> None:
        """Make the index hold these documents. The old segments answer until all the new are ready.

        `have_written` may have other processes `write` the batches, and gives their names.
        """
        batches = self.plan(wanted, rebuild, hasty)
        rewritten = {entry for batch in batches for entry in batch}
        names = [
            name for name, entries in self._held(wanted, hasty).items() if not rewritten.issuperset(entries)
        ]
        written = []
        draft = self._manifest.with_suffix(".new")
        try:
            for name in have_written(batches) if have_written else (self.write(one, load) for one in batches):
                written += [name] * bool(name)
            names, before = names + written, self._names()
            if names != before:
                draft.write_text(json.dumps({"format": self.format, "segments": names}), encoding="utf-8")
                flush_to_disk(draft)
        except BaseException:
            for name in written:
                shutil.rmtree(self.folder / name, ignore_errors=True)
            raise
        if names != before:
            replacing.replace(draft, self._manifest)
        self._sweep(names, before or [])

    def write(self, batch: Sequence[Entry], load: Loader) -> str:
        """The name of a new part, which no reader sees yet, or "" if none of its documents is left."""
        if not batch or not (texts := list(load(batch[0][0], [key for _, key, _ in batch]))):
            return ""
        folder = self.folder / f"segment-{uuid.uuid4().hex}"
        try:
            self._write(folder, batch[0][0], texts)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return folder.name

    def has(self, name: str) -> bool:
        return (self.folder / name).exists() and self._open(name) is not None

    def _names(self) -> list[str] | None:
        """None if the manifest is damaged."""
        try:
            manifest = json.loads(replacing.patiently(self._manifest.read_bytes))
            names = manifest["segments"] if manifest["format"] == self.format else []
            return names if isinstance(names, list) and all(isinstance(one, str) for one in names) else None
        except FileNotFoundError:
            return []
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def _sweep(self, names: list[str], before: list[str]) -> None:
        for folder in self.folder.glob("segment-*"):
            if folder.name in names:
                continue
            if folder.name in before:
                os.utime(folder)  # its grace begins now
            elif time.time() - folder.stat().st_mtime > GRACE_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


class Registers(_Parts[Register]):
    """Its documents are works. One that is collated again is added, and its old entry is passed over."""

    format, stage = register.FORMAT, N_("Counting places")
    _read, _write = staticmethod(Register), staticmethod(register.write_register)

    def _tolerated(
        self, stale: Mapping[Register, list[Entry]], large: list[Register], wanted: Mapping[Entry, int]
    ) -> list[Register]:
        return [part for part, own in stale.items() if 2 * len(own) >= len(part.entries)]


class Store(_Parts[Segment]):
    format, stage = segment.FORMAT, N_("Indexing for search")
    _read, _write = staticmethod(Segment), staticmethod(write_segment)

    def __init__(self, folder: Path, segment_graphs: int = SEGMENT_GRAPHS) -> None:
        super().__init__(folder, segment_graphs)
        self.registers = Registers(folder / "places", segment_graphs)
        self._index = Index([])

    def _tolerated(
        self, stale: Mapping[Segment, list[Entry]], large: list[Segment], wanted: Mapping[Entry, int]
    ) -> list[Segment]:
        """An earlier revision may stay, so that a correction costs only its witness. A deleted text goes."""
        keys = {entry[:2] for entry in wanted} if large else set()
        shares = {
            part: sum(map(wanted.__getitem__, stale[part])) / part.sizes.sum()
            for part in large
            if keys.issuperset(entry[:2] for entry in part.entries)
        }
        best = sorted(shares, key=shares.__getitem__, reverse=True)[:MOST_SUPERSEDED]
        return [part for part in best if shares[part] >= 0.5]

    def open(self) -> Index:
        """The current index."""
        segments, index = self.parts(), self._index
        if segments != index.segments:
            index = self._index = Index(segments)
        return index

    def lock(self) -> FileLock:
        """To be held around `update`, and that of its registers. The system frees it if its holder dies."""
        self.registers.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / "lock")
