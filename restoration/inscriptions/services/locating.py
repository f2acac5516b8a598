"""Inscriptions by their names and catalogue numbers, for the box that takes a citation."""

import re

from common.errors import BadInput
from corpus.citing.engine.names import Typed
from corpus.citing.services.locating import MOST_OFFERED, Found
from restoration.inscriptions.engine.tables.inscriptions import JICHENG
from restoration.inscriptions.models import Inscription
from restoration.inscriptions.services.finding import named

# The Jicheng is also cited with its volume first, as 5.2837, and one side of a vessel as 2837.1 or 2837A.
_CITATION = re.compile(r"(?P<catalogue>\D+?)[\s.,:》#]*(?:[Nn]o\.?\s*)?(?P<number>\d[\w.-]{0,20})")
_JICHENG_NAMES = (JICHENG, "殷周金文集成", "JC")


def locate_inscription(citation: str) -> list[Found] | None:
    found = [] if citation.isdecimal() else list(Inscription.objects.filter(named(citation))[:MOST_OFFERED])
    found = found or _by_number(citation)
    return [
        Found(each.slug, each.title, each.get_absolute_url(), str(each), end=each.length, text=each.text)
        for each in found
    ] or None


def _by_number(citation: str) -> list[Inscription]:
    if not (cited := _CITATION.fullmatch(citation)):
        return []
    typed = Typed(cited["catalogue"])
    catalogues = Inscription.objects.order_by().values_list("catalogue", flat=True).distinct()
    catalogue = JICHENG if any(map(typed.is_, _JICHENG_NAMES)) else next(filter(typed.is_, catalogues), None)
    if not catalogue:
        return []
    listed = Inscription.objects.filter(catalogue=catalogue)
    number = cited["number"].lstrip("0")
    numbers = [cited["number"], number]
    if catalogue == JICHENG and (in_volume := re.fullmatch(r"\d{1,2}\.0*(\d{3,5})", number)):
        numbers.append(in_volume[1])
    found = listed.filter(number__in=numbers) or listed.filter(number__regex=rf"^{re.escape(number)}\D")
    if not found:
        raise BadInput(
            "{catalogue} {number} is not among the inscriptions here.", catalogue=catalogue, number=number
        )
    return list(found)
