"""Numbers as titles and citations write them."""

_DIGITS = {graph: value for value, graph in enumerate("〇一二三四五六七八九")} | {"零": 0}
_UNITS = {"十": 10, "百": 100, "千": 1000}
_TENS = str.maketrans({"廿": "二十", "卄": "二十", "卅": "三十", "卌": "四十"})
NUMERAL = "[〇零一二三四五六七八九十廿卄卅卌百千]{1,8}"


def read_number(numeral: str) -> int:
    """25, 二十五, 廿五 or 二五. As in old books, 一百一 is 101."""
    if numeral.isdecimal():
        return int(numeral)
    total = digits = 0
    for graph in numeral.translate(_TENS):
        if graph in _UNITS:
            total, digits = total + (digits or 1) * _UNITS[graph], 0
        else:
            digits = digits * 10 + _DIGITS[graph]
    return total + digits
