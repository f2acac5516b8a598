"""A font of last resort, which draws a graph as its code point in a frame."""

from collections.abc import Iterable

from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables._g_l_y_f import Glyph

from jiaokan.fonts.subsets import BLOCK, web_font

BLOCKS = [*range(0x200, 0x335), *range(0xF00, 0xF30)]
"""The supplementary ideographs, and the part of private use in which Kanripo's own graphs lie."""

_DOT = 60
# Five rows of three dots for each hexadecimal digit, one octal digit a row.
_DIGITS = "75557 26227 71747 71717 55711 74717 74757 71111 75757 75717 25755 65656 34443 65556 74647 74644"
_PLACES = ((290, 410), (530, 410), (170, 50), (410, 50), (650, 50))
_FRAME = ((40, -80, 920, 25), (40, 815, 920, 25), (40, -80, 25, 920), (935, -80, 25, 920))


def code_point_font(block: int) -> bytes:
    parts = {f"{value:X}": _digit(rows) for value, rows in enumerate(_DIGITS.split())}
    parts["frame"] = _rectangles(_FRAME)
    glyphs = {}
    for point in range(block * BLOCK, (block + 1) * BLOCK):
        pen = TTGlyphPen(parts)
        for part, place in [("frame", (0, 0)), *zip(f"{point:05X}", _PLACES, strict=True)]:
            pen.addComponent(part, (1, 0, 0, 1, *place))
        glyphs[point] = pen.glyph()
    return web_font(glyphs, {}, 1000, {1: "Jiaokan Code Points", 2: "Regular"}, parts)


def _digit(rows: str) -> Glyph:
    return _rectangles(
        (column * _DOT, row * _DOT, _DOT, _DOT)
        for row, dots in enumerate(reversed(rows))
        for column in range(3)
        if int(dots) & (4 >> column)
    )


def _rectangles(boxes: Iterable[tuple[int, int, int, int]]) -> Glyph:
    pen = TTGlyphPen(None)
    for x, y, width, height in boxes:
        pen.moveTo((x, y))
        for corner in ((x, y + height), (x + width, y + height), (x + width, y)):
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()
