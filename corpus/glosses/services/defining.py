"""All that is said of a graph. The reader's panel, the character page, the API and `define` come here."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from common.errors import BadInput
from common.progress import N_
from corpus.dictionaries.services.lookup import dictionary_table, source_labels
from corpus.engine.graphs import LACUNAE, split
from corpus.glosses.services.commentators import commentary, forms_of
from corpus.glosses.services.tables import GUANGYUN, SHUOWEN, UNIHAN, dictionaries, is_loaded
from corpus.glosses.services.variants import variants_offered
from corpus.lexicon.engine.lexicon import CITATIONS as LEXICON_CITATIONS
from corpus.lexicon.engine.lexicon import IDS, LOANS, SCHUESSLER
from corpus.lexicon.services import lexicon
from corpus.search.engine.query import read_query
from corpus.search.services.library import Library

DICTIONARY = "dictionary"
PERIODS = {"old": N_("Old Chinese"), "middle": N_("Middle Chinese"), "mandarin": N_("Mandarin")}
PLACES_LISTED = 20
CITATIONS = LEXICON_CITATIONS | {
    SHUOWEN: N_("Shuowen jiezi 說文解字"),
    GUANGYUN: N_("Guangyun 廣韻"),
    UNIHAN: "Unihan",
}
_XU_XUAN = N_("Xu Xuan's edition of the Shuowen")
_SHORT_GLOSS = 4
"""So short a gloss of the Guangyun, such as 上同 or 俗, leans on the one before it."""

Entry = dict[str, Any]


def read_graph(typed: str) -> str:
    """One graph, typed as in a search: 說, U+8AAA or &KR0003;."""
    try:
        graphs = read_query(typed)
    except BadInput:
        graphs = []
    if len(graphs) != 1 or graphs[0] in LACUNAE:
        raise BadInput("Give one graph, such as 說, U+8AAA or &KR0003;.")
    return graphs[0]


def define(
    graph: str, library: Library, passage: str = "", at: int | None = None, places: int = PLACES_LISTED
) -> dict[str, Any]:
    """`at` counts the graphs of `passage` before this one. By default, the first that is it is meant."""
    forms, around = forms_of(graph, library), split(passage)
    own = [number for number, one in enumerate(around) if one in forms and at in (None, number)]
    if passage and not own:
        raise BadInput("The passage does not have {graph} at that place.", graph=graph)
    noted, is_complete = commentary(library, forms, around, own[0] if own else 0, places)
    labels = source_labels()
    here = [gloss for gloss in noted if gloss["is_here"]]
    return {
        "graph": graph,
        "readings": list(_readings(forms)),
        "glosses": [*here, *_glosses(forms), *noted[len(here) :]],
        "components": [
            _entry(IDS, text, form, graph) for form, text in _listed(forms, lexicon().descriptions)
        ],
        "variants": [
            {"graph": other, "sources": list(dict.fromkeys(labels.get(li.source, li.source) for li in links))}
            for other, links in sorted(variants_offered(graph).items(), key=lambda pair: -len(pair[1]))
        ],
        "loans": _loans(forms),
        "is_complete": is_complete,
        "has_dictionaries": is_loaded(),
    }


def _listed(forms: Sequence[str], rows_of: Callable[[str], list]) -> list[tuple[str, Any]]:
    """A table's rows for the first of the forms that it has, each with that form."""
    return next(filter(None, ([(form, row) for row in rows_of(form)] for form in forms)), [])


def _rows(key: str, forms: Sequence[str]) -> list[tuple[str, Any]]:
    tables = dictionaries()
    return _listed(forms, lambda form: tables.rows(key, form))


def _entry(source: str, text: str, form: str, graph: str, **more: str) -> Entry:
    under = "" if form == graph else form
    return {"source": _(CITATIONS.get(source, source)), "text": text, "under": under, **more}


def _shuowen(forms: Sequence[str]) -> list[list[str]]:
    """The entries that a form heads. Failing those, the entries that list one."""
    tables = dictionaries()
    headed = _listed(forms, lambda form: [row for row in tables.rows(SHUOWEN, form) if row[0] == form])
    return [row for _form, row in headed or _rows(SHUOWEN, forms)]


def _readings(forms: Sequence[str]) -> Iterator[Entry]:
    graph = forms[0]
    for form, reading in _listed(forms, lexicon().readings):
        yield _entry(reading.source, reading.form, form, graph, period="old")
    for form, (position, fanqie, *_glossed) in _rows(GUANGYUN, forms):
        if text := f"{fanqie}{'切' * bool(fanqie)} {position}".strip():
            yield _entry(GUANGYUN, text, form, graph, period="middle")
    for head, _explanation, fanqie in _shuowen(forms):
        if fanqie:
            yield _entry(_XU_XUAN, fanqie, head, graph, period="middle")
    for form, text in _rows(SCHUESSLER, forms):
        yield _entry(SCHUESSLER, text, form, graph, period="middle")
    # Unihan gives 說 one reading, and keeps the rest under 説.
    table = dictionary_table()
    mandarin: dict[str, str] = {}
    word = link.standard if (link := table.standard(graph)) else graph
    for form in forms:
        if form in (graph, word) or ((link := table.standard(form)) and link.standard == word):
            mandarin |= {text: form for text in _unihan(form)[0] if text not in mandarin}
    for text, form in mandarin.items():
        yield _entry(UNIHAN, text, form, graph, period="mandarin")


def _unihan(form: str) -> tuple[list[str], list[str]]:
    """The Mandarin readings, and the English gloss if there is one."""
    [(readings, gloss)] = dictionaries().rows(UNIHAN, form) or [([], "")]
    return readings, [gloss] * bool(gloss)


def _glosses(forms: Sequence[str]) -> Iterator[Entry]:
    graph = forms[0]
    for head, explanation, _fanqie in _shuowen(forms):
        yield _entry(SHUOWEN, explanation, head, graph, kind=DICTIONARY, language="lzh")
    for form, (_position, fanqie, gloss, earlier) in _rows(GUANGYUN, forms):
        leans = earlier and (len(gloss) <= _SHORT_GLOSS or "上同" in gloss)
        text = f"{gloss}〔{earlier}〕" if leans else gloss
        if text:
            reading = f"{fanqie}切" if fanqie else ""
            yield _entry(GUANGYUN, text, form, graph, kind=DICTIONARY, language="lzh", reading=reading)
    for form, text in _listed(forms, lambda form: _unihan(form)[1]):
        yield _entry(UNIHAN, text, form, graph, kind=DICTIONARY, language="en")


def _loans(forms: Sequence[str]) -> list[Entry]:
    tables = lexicon()
    pairs = [(forms[0], meant) for form in forms for meant in tables.lent_for(form) if meant not in forms]
    pairs += [
        (written, forms[0])
        for form in forms
        for written in tables.lenders.get(form, ())
        if written not in forms
    ]
    source = _(CITATIONS[LOANS])
    return [{"written": written, "meant": meant, "source": source} for written, meant in dict.fromkeys(pairs)]
