"""Find inscriptions by their names, numbers or wording, and the copies of their texts."""

import re
from collections.abc import Iterable, Set

from django.db.models import Case, Q, QuerySet, Value, When

from corpus.citing.engine.names import Typed, is_latin
from restoration.inscriptions.engine import periods, vessels
from restoration.inscriptions.engine.copies import Text, copies
from restoration.inscriptions.engine.finding import (
    CAST,
    EITHER,
    READ,
    Wording,
    name_key,
    other_spellings,
    spaced,
    written_for_each_other,
)
from restoration.inscriptions.models import GlyphEdge, Inscription

COLUMNS = {CAST: "spaced_keys", READ: "spaced_words", EITHER: "spaced_either"}
NOTHING = Q(pk__in=[])
NAMED, PARTLY_NAMED, WORDED, IN_OTHER_FORMS = range(4)


def wording_of(query: str, layer: str = EITHER) -> Wording:
    """Unless it asks for one layer, it takes the forms that the glyph net gives each graph."""
    pairs = GlyphEdge.objects.values_list("variant", "anchor") if layer == EITHER and query else []
    return Wording(query, layer, written_for_each_other(pairs))


def search(rows: QuerySet[Inscription], query: str, wording: Wording) -> QuerySet[Inscription]:
    """The closest first. Each row's `closeness` says how it was found."""
    key = name_key(query)
    is_number = bool(re.search(r"\d", key)) and "[UNK" not in query
    ways = {
        NAMED: named(query),
        PARTLY_NAMED: Q(spaced_names__contains=key)
        if key and not is_number and "□" not in query
        else NOTHING,
        WORDED: NOTHING if is_number else _worded(Wording(query, wording.layer)),
        IN_OTHER_FORMS: _worded(wording) if wording.net and not is_number else NOTHING,
    }
    closeness = Case(
        *(When(found, then=Value(rank)) for rank, found in ways.items()), default=Value(len(ways))
    )
    found = rows.annotate(closeness=closeness).filter(closeness__lt=len(ways))
    return found.order_by("closeness", "catalogue", "order", "slug")


def named(query: str) -> Q:
    """The whole of a name or a number, in either script or in pinyin."""
    names = [query, *other_spellings(query)]
    if is_latin(query) and len(query) < 60:
        known = (name for entries in vessels.table().values() for entry in entries for name in entry.names)
        own = Inscription.objects.exclude(name="").values_list("name", flat=True)
        names += filter(Typed(query).is_, {*known, *own})
    found = NOTHING
    for key in filter(None, map(name_key, names[:50])):
        found |= Q(spaced_names__contains=spaced([key]))
    return found


def dated_to(dynasties: Set[str]) -> Q:
    """A date across dynasties, such as 商末周初, is found under each."""
    dates = Inscription.objects.filter(dynasty="").order_by().values_list("date", flat=True).distinct()
    ranges = [date for date in dates if not dynasties.isdisjoint(periods.dynasties_across(date))]
    return Q(dynasty__in=dynasties) | Q(dynasty="", date__in=ranges)


def _worded(wording: Wording) -> Q:
    found = NOTHING
    for layer in (COLUMNS if wording.layer == EITHER else [wording.layer]) if wording else []:
        stretches = [(f"{COLUMNS[layer]}__regex", pattern) for pattern in wording.patterns(layer)]
        found |= Q(*stretches)
    return found


def copies_of(inscriptions: Iterable[Inscription]) -> dict[int, list[Inscription]]:
    """For each that has any, the other vessels that bear its text."""
    fields = ["slug", "catalogue", "number", "name", "known_name"]
    rows = list(Inscription.objects.values_list("wording", "counted_maker", "pk", "is_sample", *fields))
    texts, found = [Text(*row[:2]) for row in rows], {}
    for one in inscriptions:
        others = [
            Inscription(pk=rows[at][2], **dict(zip(fields, rows[at][4:], strict=True)))
            for at in copies(Text(one.wording, one.counted_maker), texts)
            if rows[at][2] != one.pk and rows[at][3] == one.is_sample
        ]
        # Two readings under one number are of one vessel.
        if others := [
            it for it in others if not it.number or (it.catalogue, it.number) != (one.catalogue, one.number)
        ]:
            found[one.pk] = others
    return found
