from django import template

from corpus.collation.comparison import Comparison
from corpus.models import Work

register = template.Library()


@register.simple_tag
def comparisons_of(work: Work) -> list[Comparison]:
    return list(map(Comparison.of, work.alignments.select_related("base", "other").defer("packed_runs")))
