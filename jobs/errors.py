"""The errors that commands, pages, the API and jobs all know how to report."""

from collections.abc import Callable
from functools import partial


class BadInput(ValueError):
    """Something that the user can put right. The template stays apart from its values to be translated."""

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values))
        self.template = template
        self.values = {name: v if isinstance(v, int | float) else str(v) for name, v in values.items()}

    def translated(self, gettext: Callable[[str], str]) -> str:
        return gettext(self.template).format(**self.values)

    def __reduce__(self) -> tuple[Callable[..., "BadInput"], tuple[str]]:
        # Process pools send errors back to their parent.
        return partial(type(self), **self.values), (self.template,)


class Cancelled(Exception):
    """Raised from a progress report once the job has been cancelled, or given to another worker."""
