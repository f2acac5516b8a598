from django import template

from variants.models import Verdict
from variants.probes.panel import panel

register = template.Library()
register.simple_tag(panel, name="probe_panel")


@register.filter
def percent(share: float) -> str:
    return f"{share:.1%}"


@register.filter
def p_value(value: float) -> str:
    return f"{value:.2g}"


@register.filter
def verdict_label(verdict: str) -> str:
    return str(Verdict(verdict).label)
