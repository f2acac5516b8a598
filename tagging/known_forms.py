"""Map variant graphs to the forms that a model was trained on."""

from collections.abc import Iterable, Mapping

from corpus.dictionaries.table import VariantTable


def known_forms(graphs: Iterable[str], frequency: Mapping[str, int], table: VariantTable) -> dict[str, str]:
    """The form to give the model in place of each graph that needs one.

    A graph takes its standard form if the model saw that more often. One that the model never saw, and that
    has no such form, takes the commonest of its variants, or of its standard form's.
    """
    forms = {}
    for graph in set(graphs):
        seen = frequency.get(graph, 0)
        standard = link.standard if (link := table.standard(graph)) else graph
        if frequency.get(standard, 0) > seen:
            forms[graph] = standard
        elif not seen:
            variants = {*table.variants_of(graph), *table.variants_of(standard)}
            if known := [(frequency[form], form) for form in variants if form in frequency]:
                forms[graph] = max(known)[1]
    return forms
