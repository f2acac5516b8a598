"""Cut web fonts of 256 code points each from the large fonts on this machine."""

import io
import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

from corpus.graphs import CHARACTER_RANGES

BLOCK = 256
KNOWN_FONTS = ("BabelStoneHan.ttf", "HanaMinA.ttf", "HanaMinB.ttf", "Jigmo.ttf", "Jigmo2.ttf", "Jigmo3.ttf")
"""Free fonts, whose licences allow serving them. The first that has a graph supplies it."""
FONT_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "$WINDIR/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
)
# A font's private-use glyphs are its own, and would misrepresent an edition's.
_RANGES = [(low, high) for low, high in CHARACTER_RANGES if low not in (0xE000, 0xF0000)]
_RANGES += [(0xF900, 0xFAFF), (0x2FF0, 0x2FFF)]


@cache
def installed_fonts() -> list[Path]:
    folders = [Path(os.path.expandvars(folder)).expanduser() for folder in FONT_FOLDERS]
    found = {file.name: file for folder in folders for file in folder.rglob("*.ttf")}
    return [found[name] for name in KNOWN_FONTS if name in found]


@cache
def coverage(font: Path) -> frozenset[int]:
    with TTFont(font, fontNumber=0, lazy=True) as opened:
        points = opened.getBestCmap().keys()
    return frozenset(point for low, high in _RANGES for point in range(low, high + 1) if point in points)


@cache
def supplied(fonts: tuple[Path, ...]) -> dict[tuple[int, int], list[int]]:
    """The code points that each (font number, block) supplies. No two fonts supply the same one."""
    blocks = defaultdict(list)
    taken: set[int] = set()
    for number, font in enumerate(fonts):
        for point in sorted(coverage(font) - taken):
            blocks[number, point // BLOCK].append(point)
        taken |= coverage(font)
    return dict(blocks)


def subset(font: Path, points: Iterable[int]) -> bytes:
    options = Options(layout_features=[], hinting=False, name_IDs=["*"], notdef_outline=True)
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "FFTM", "PfEd", "meta"]
    with TTFont(font, fontNumber=0, lazy=True, recalcBBoxes=False) as opened:
        subsetter = Subsetter(options)
        subsetter.populate(unicodes=points)
        subsetter.subset(opened)
        return as_woff2(opened)


def as_woff2(font: TTFont) -> bytes:
    font.flavor = "woff2"
    font.save(file := io.BytesIO())
    return file.getvalue()
