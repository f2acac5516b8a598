from django import template
from django.template.loader import render_to_string

from corpus.charts import Bars, HeatMap, Scatter, Strips

register = template.Library()


@register.simple_tag
def chart(figure: Bars | HeatMap | Scatter | Strips) -> str:
    return render_to_string(figure.template, {"chart": figure, **figure.layout()})
