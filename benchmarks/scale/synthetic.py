"""A synthetic corpus, made in *layers*. Each is as large as the real corpus, and has 900 works.

A layer is the real works, cut between juan into pieces whose lengths are drawn from Kanripo's catalogue.
A cut is made only where both witnesses begin the same juan, so that their pieces are still the same text.
Each piece takes the ID of a catalogued work, and so its title, date and category. Graphs then change places
with others of about the same frequency, alike in both witnesses and otherwise in each layer. So layers
share no passage, and yet graphs are as frequent, and witnesses as unlike, as the real ones.
"""

import random
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from common.files.archives import members
from corpus.editions.engine.catalogue import read_extents
from corpus.editions.engine.kanripo import FILE_NAME

WORKS_IN_A_LAYER = 900
COMMONEST = 20
"""These stay, so that 之 has ten times its hits in ten layers."""
FORMULAE = "欽定四庫全書提要臣等謹案序跋卷目録錄第終撰注註一二三四五六七八九十百上中下"
"""These stay too, since titles and paratext are known by them."""
NEIGHBOURS = 40
OPENING = 1500
"""So much of a juan's file tells which juan it is."""
_HAN = range(0x4E00, 0xA000)

Files = dict[tuple[str, int], str]
"""A work's sources, by witness and juan."""


@dataclass(frozen=True)
class Piece:
    work: str
    juan: tuple[int, ...]


def _codes(source: str) -> NDArray[np.uint32]:
    return np.frombuffer(source.encode("utf-32-le"), np.uint32)


def _read(archive: Path) -> Files:
    named = ((path, FILE_NAME.fullmatch(path.name), data) for path, data in members(archive))
    return {
        (path.parent.name.partition("-")[2], int(name[2])): data.decode()
        for path, name, data in named
        if name
    }


def _open_alike(sources: list[str]) -> bool:
    graphs = ("".join(c for c in source[:OPENING] if ord(c) in _HAN) for source in sources)
    triples = [{own[at : at + 3] for at in range(len(own) - 2)} for own in graphs]
    return len(triples) > 1 and 3 * len(set.intersection(*triples)) > min(map(len, triples))


class Synthetic:
    def __init__(self, sources: Path) -> None:
        self.sources = sources

    @cached_property
    def real(self) -> dict[str, Files]:
        archives = sorted((self.sources / "kanripo").glob("*.tar.xz"))
        return {path.name.partition(".")[0]: _read(path) for path in archives}

    @cached_property
    def catalogue(self) -> list[tuple[str, int]]:
        """IDs and numbers of juan, in the order in which the IDs are given out."""
        extents = read_extents(self.sources / "kanripo-meta" / "KR-Catalog.tar.xz")
        listed = sorted({one.id: one.juan for one in extents}.items())
        return random.Random(0).sample(listed, len(listed))

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """Of each code point, in SBCK and in WYG."""
        counts = np.zeros((2, _HAN.stop), np.int64)
        for files in self.real.values():
            for (witness, _), source in files.items():
                own = np.bincount(np.minimum(_codes(source), _HAN.stop), minlength=_HAN.stop)
                counts[int(witness == "WYG"), _HAN.start :] += own[_HAN.start : _HAN.stop]
        return counts

    @cached_property
    def movable(self) -> NDArray[np.int64]:
        """By frequency. A graph that one edition prefers is a variant, and stays so that it remains one."""
        sbck, wyg = self.counts / self.counts.sum(axis=1, keepdims=True)
        ranked = np.argsort(-self.counts.sum(axis=0), kind="stable")[COMMONEST:]
        is_neutral = np.abs(sbck - wyg) < 0.1 * (sbck + wyg)
        return ranked[is_neutral[ranked] & ~np.isin(ranked, _codes(FORMULAE))]

    def share_changed(self) -> float:
        return float(self.counts[:, self.movable].sum() / self.counts.sum())

    def exchanges(self, layer: int) -> NDArray[np.uint32]:
        table, chance = np.arange(0x110000, dtype=np.uint32), np.random.default_rng(layer)
        for start in range(0, len(self.movable), NEIGHBOURS):
            group = self.movable[start : start + NEIGHBOURS]
            table[group] = chance.permutation(group)
        return table

    def whole_works(self) -> list[Piece]:
        return [Piece(work, tuple(sorted({juan for _, juan in files}))) for work, files in self.real.items()]

    @cached_property
    def cuts(self) -> set[tuple[str, int]]:
        """The juan before which a work may be cut."""
        return {
            (work, juan)
            for work, files in self.real.items()
            for _, juan in files
            if _open_alike([source for key, source in files.items() if key[1] == juan])
        }

    def pieces(self, layer: int) -> list[Piece]:
        chance, pieces = random.Random(layer), self.whole_works()
        while len(pieces) < WORKS_IN_A_LAYER:
            number, length = chance.randrange(len(pieces)), chance.choice(self.catalogue)[1]
            piece = pieces[number]
            if 0 < length < len(piece.juan) and (piece.work, piece.juan[-length]) in self.cuts:
                pieces[number] = Piece(piece.work, piece.juan[:-length])
                pieces.append(Piece(piece.work, piece.juan[-length:]))
        return pieces

    def layer(self, layer: int) -> Iterator[tuple[str, Files]]:
        """Each work's ID and files. Layers are numbered from 1."""
        table, first = self.exchanges(layer), (layer - 1) * WORKS_IN_A_LAYER
        for number, piece in enumerate(self.pieces(layer), first):
            name = self.catalogue[number][0]
            own = ((key, source) for key, source in self.real[piece.work].items() if key[1] in piece.juan)
            changed = {key: table[_codes(source)].tobytes().decode("utf-32-le") for key, source in own}
            yield name, {key: source.replace(piece.work, name) for key, source in changed.items()}


def write_archive(folder: Path, work: str, files: Files) -> None:
    with zipfile.ZipFile(folder / f"{work}.zip", "w") as archive:
        for (witness, juan), source in files.items():
            archive.writestr(f"{work}-{witness}/{work}_{juan:03}.txt", source)
