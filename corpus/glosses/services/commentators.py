"""What the corpus's own commentators say of a graph."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import permutations
from typing import Any

from corpus.dictionaries.engine.graphic import GraphicVariants
from corpus.dictionaries.services.lookup import dictionary_table, graphic_variants
from corpus.engine.graphs import code_of
from corpus.engine.variants.table import VariantTable
from corpus.glosses.engine.finding import Found, context_of, find_glosses, letter_of
from corpus.glosses.engine.formulas import MEANING
from corpus.glosses.engine.grouping import Place, group, is_at, wording
from corpus.glosses.services.tables import GUANGYUN, dictionaries
from corpus.search.engine.segment import STRATA
from corpus.search.services.library import Library
from jobs.services.aside import hand_over

QUICK_USES = 3_000_000


@lru_cache(1)
def _standard_in(table: VariantTable) -> Callable[[str], str]:
    @lru_cache(50_000)
    def standard(graph: str) -> str:
        link = table.standard(graph)
        return link.standard if link else graph

    return standard


@lru_cache(1)
def _attested_spellings(variants: GraphicVariants) -> dict[int, str]:
    """For a form that no dictionary has, such as 恱: the one word that witnesses exchange it with."""
    standard, words = _standard_in(variants.table), variants.table.headwords
    faced = defaultdict(set)
    for pair in variants.attested:
        for form, word in permutations({letter_of(graph, standard) for graph in pair}, 2):
            if word in words and form not in words:
                faced[form].add(word)
    return {ord(form): own.pop() for form, own in faced.items() if len(own) == 1}


def forms_of(graph: str, library: Library) -> list[str]:
    """The graph, its standard form, and its other spellings: not 雲 for 云, which is another word."""
    table = dictionary_table()
    standard = _standard_in(table)
    word = standard(graph)
    others = {other for one in (graph, word) for other in library.expand([one]).forms.get(one, ())}
    # A variant is left out if it is a word of its own, or the usual way to write another.
    spellings = sorted(
        other
        for other in others
        if standard(other) == word
        or not ({word, standard(other)} <= table.headwords or table.standard(other))
    )
    return list(dict.fromkeys([graph, word, *spellings]))


def found_in(library: Library, forms: Sequence[str], passage: Sequence[str] = ()) -> tuple[list[Found], bool]:
    tables, variants = dictionaries(), dictionary_table()
    standard = _standard_in(variants)
    letter = letter_of(forms[0], standard)

    @lru_cache(None)
    def positions(graph: str) -> list[str]:
        spellings = forms if graph == letter else [graph, *variants.variants_of(graph)]
        rows = (tables.rows(GUANGYUN, one) for one in spellings)
        return [row[0] for row in next(filter(None, rows), [])]

    ranks = library.ranks[:, STRATA.index("note")]
    return find_glosses(library.index, forms, ranks, library.live, standard, positions, passage)


def commentary(
    library: Library, forms: Sequence[str], passage: Sequence[str], at: int, listed: int
) -> tuple[list[dict[str, Any]], bool]:
    """The glosses, with so many places `listed` for each, and whether they are all.

    `passage` is the graphs around the one at `at`, if it was met in a text. Its glosses come first.
    """
    if sum(library.index.frequency(code_of(form)) for form in forms) > QUICK_USES:
        hand_over()
    found, is_complete = found_in(library, forms, passage)
    spellings = _attested_spellings(graphic_variants())
    found = [one._replace(key=one.key.translate(spellings)) for one in found]
    standard = _standard_in(dictionary_table())
    letters = "".join(letter_of(forms[0] if graph in forms else graph, standard) for graph in passage)
    context = context_of(letters, at) if passage else ""
    glosses = [
        _described(library, places, context, listed)
        for places in group(found, lambda document: library.documents[document].work)
    ]
    return sorted(glosses, key=lambda gloss: not gloss["is_here"]), is_complete and not library.missing


def _described(library: Library, places: list[Place], context: str, listed: int) -> dict[str, Any]:
    marked = [(any(is_at(one, context) for one in place), place) for place in places]
    marked.sort(key=lambda pair: not pair[0])
    # Of its spellings, one that has no &KRnnnn; reads best.
    first = min(
        (one for _, place in marked for one in place), key=lambda one: len("".join([one.graph, *one.formula]))
    )
    comma = "，" * (first.kind == MEANING and (len(first.key) == 2 or first.key[0] not in "猶謂亦即者"))
    titles = dict.fromkeys(library.documents[place[0].document].title for _, place in marked)
    return {
        "kind": first.kind,
        "source": "、".join(titles),
        "text": first.graph + comma + "".join(first.formula),
        "wording": wording(first),
        "is_here": marked[0][0],
        "count": len(places),
        "places": [_cited(library, place, is_here) for is_here, place in marked[:listed]],
    }


def _cited(library: Library, place: Place, is_here: bool) -> dict[str, Any]:
    first, *others = (library.cite(one.document, one.start, one.end) for one in place)
    return first | {
        "lemma": "".join(place[0].lemma),
        "is_here": is_here,
        "other_witnesses": [
            {field: other[field] for field in ("witness", "page", "url")} for other in others
        ],
    }
