from typing import Any

from django import template
from django.utils.translation import gettext

register = template.Library()


@register.filter
def problems(result: dict[str, Any]) -> list[tuple[str, str]]:
    """Each part that could not be loaded, with its cause in the reader's language."""
    causes = result.get("causes", {})
    said = {part: gettext(text).format(**values) for part, (text, values) in causes.items()}
    return list((result["problems"] | said).items())
