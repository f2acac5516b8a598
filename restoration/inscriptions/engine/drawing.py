"""Lay out a cluster: its anchor in the middle, its forms in a ring."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from restoration.inscriptions.engine.glyphnet import Edge

NODE = 26
CLEARANCE = 4


def draw(anchor: str, edges: Sequence[Edge]) -> dict[str, Any]:
    """Nodes and lines, in whole units around (0, 0). A pair given both ways is one reversible line."""
    pairs = {(edge.variant, edge.anchor) for edge in edges}
    forms = sorted({graph for pair in pairs for graph in pair} - {anchor})
    radius = max(110, len(forms) * NODE * 0.45)
    places = {anchor: (0.0, 0.0)}
    for number, form in enumerate(forms):
        angle = math.pi + math.tau * number / len(forms)
        places[form] = radius * math.cos(angle), radius * math.sin(angle)
    lines = []
    for variant, target in sorted(pairs):
        reversible = (target, variant) in pairs
        if not reversible or variant < target:
            path = _path(places[variant], places[target], bent=anchor not in (variant, target))
            lines.append({"variant": variant, "anchor": target, "reversible": reversible, "path": path})
    margin = NODE + CLEARANCE
    width = 2 * round(radius + margin)
    height = width if len(forms) > 2 or len(lines) > len(forms) else 2 * margin
    return {
        "box": f"{-width // 2} {-height // 2} {width} {height}",
        "width": str(width),
        "nodes": [
            {"graph": graph, "x": str(round(x)), "y": str(round(y)), "is_anchor": graph == anchor}
            for graph, (x, y) in places.items()
        ],
        "lines": lines,
    }


def relations(edges: Sequence[Edge]) -> list[dict[str, Any]]:
    """The rows of the table beside it. A pair is reversible only in the eras that give it both ways."""
    given, eras = set(edges), defaultdict(list)
    for edge in sorted(given):
        reversible = Edge(edge.anchor, edge.variant, edge.era) in given
        if not reversible or edge.variant < edge.anchor:
            eras[edge.variant, edge.anchor, reversible].append(edge.era)
    return [
        {"variant": variant, "anchor": anchor, "reversible": reversible, "eras": named}
        for (variant, anchor, reversible), named in eras.items()
    ]


def _path(start: tuple[float, float], end: tuple[float, float], bent: bool) -> str:
    a, b = complex(*start), complex(*end)
    control = (a + b) / 2
    # A line between forms on opposite sides would run through the anchor.
    if bent and abs(control) < 2 * NODE:
        control = (control / abs(control) if abs(control) > 1 else (b - a) / abs(b - a) * 1j) * 3.5 * NODE
    a, b = (point + (control - point) / abs(control - point) * (NODE + CLEARANCE) for point in (a, b))
    return f"M{a.real:.0f} {a.imag:.0f}Q{control.real:.0f} {control.imag:.0f} {b.real:.0f} {b.imag:.0f}"
