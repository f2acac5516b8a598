"""A font of last resort, which draws a graph as its code point in a frame."""

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables._g_l_y_f import Glyph

from jiaokan.fonts.subsets import BLOCK, as_woff2

BLOCKS = [*range(0x200, 0x335), *range(0xF00, 0xF30)]
"""The supplementary ideographs, and the part of private use in which Kanripo's own graphs lie."""

_DOT = 60
# Five rows of three dots for each hexadecimal digit, one octal digit a row.
_DIGITS = {
    "0": "75557", "1": "26227", "2": "71747", "3": "71717", "4": "55711", "5": "74717", "6": "74757", "7": "71111",
    "8": "75757", "9": "75717", "A": "25755", "B": "65656", "C": "34443", "D": "65556", "E": "74647", "F": "74644",
}  # fmt: skip


def code_point_font(block: int) -> bytes:
    names = {point: f"u{point:05X}" for point in range(block * BLOCK, (block + 1) * BLOCK)}
    glyphs = {".notdef": _framed(""), **{name: _framed(name[1:]) for name in names.values()}}
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(names)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 40)))
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    builder.setupNameTable({"familyName": "Jiaokan Code Points", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    return as_woff2(builder.font)


def _framed(digits: str) -> Glyph:
    pen = TTGlyphPen(None)
    for side in ((40, -80, 920, 25), (40, 815, 920, 25), (40, -80, 25, 920), (935, -80, 25, 920)):
        _rectangle(pen, *side)
    for line, (top, part) in enumerate([(710, digits[:2]), (350, digits[2:])]):
        for place, digit in enumerate(part):
            left = (290, 170)[line] + place * 4 * _DOT
            for row, dots in enumerate(_DIGITS[digit]):
                for column in range(3):
                    if int(dots) & (4 >> column):
                        _rectangle(pen, left + column * _DOT, top - (row + 1) * _DOT, _DOT, _DOT)
    return pen.glyph()


def _rectangle(pen: TTGlyphPen, x: int, y: int, width: int, height: int) -> None:
    pen.moveTo((x, y))
    for corner in ((x, y + height), (x + width, y + height), (x + width, y)):
        pen.lineTo(corner)
    pen.closePath()
