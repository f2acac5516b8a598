"""Map variant graphs to the forms that a model was trained on."""

from collections.abc import Iterable, Mapping

from corpus.dictionaries.table import VariantTable


def _standard(graph: str, table: VariantTable) -> str:
    return link.standard if (link := table.standard(graph)) else graph


def known_forms(
    graphs: Iterable[str],
    frequency: Mapping[str, int],
    table: VariantTable,
    attested: Mapping[str, Iterable[str]] | None = None,
) -> dict[str, str]:
    """The form to give the model in place of each graph that needs one.

    Forms with the same standard form (為, 爲, 为) are all read as the one that the model saw most often.
    If it saw none of them, the graph is read as the commonest of its other variants.
    """
    forms = {}
    for graph in set(graphs):
        standard = _standard(graph, table)
        related = {standard, *table.variants_of(graph), *table.variants_of(standard)}
        same = {form for form in related if _standard(form, table) == standard}
        for candidates in ({graph, standard, *same}, {*related, *(attested or {}).get(graph, ())}):
            if known := [(frequency[form], form == graph, form) for form in candidates if form in frequency]:
                if (form := max(known)[2]) != graph:
                    forms[graph] = form
                break
    return forms
