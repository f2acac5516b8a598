"""A profile's samples, as places that can be shown and cited."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.urls import reverse
from django.utils.safestring import SafeString

from common.errors import BadInput
from corpus.editions.models import Edition
from corpus.editions.services.display import passage_html
from corpus.reading.services.places import locus
from variants.profiles.models import WorkProfile

CONTEXT = 10


@dataclass(frozen=True)
class Place:
    """One graph of one witness."""

    edition: Edition
    at: int

    @property
    def graph(self) -> str:
        return self.edition.text.graphs(self.at, self.at + 1)[0]

    @property
    def left(self) -> str:
        return self.edition.text.wording(self.at - CONTEXT, self.at)

    @property
    def right(self) -> str:
        return self.edition.text.wording(self.at + 1, self.at + 1 + CONTEXT)

    @property
    def juan(self) -> str:
        return self.edition.text.juan.at(self.at)

    @property
    def page(self) -> str:
        return self.edition.text.pages.at(self.at)

    @property
    def in_note(self) -> bool:
        return bool(self.edition.text.in_note[self.at])

    @property
    def html(self) -> SafeString:
        return passage_html(self.edition.text, self.at - CONTEXT, self.at + CONTEXT + 1, self.at, self.at + 1)

    @property
    def locus(self) -> str:
        return self.page or locus(self.edition, self.at, self.at + 1)

    @property
    def url(self) -> str:
        return self.edition.passage_url(self.at)


@dataclass(frozen=True)
class Sample:
    form: str
    source: Place
    target: Place

    @property
    def places(self) -> tuple[Place, Place]:
        return self.source, self.target

    @property
    def compare_url(self) -> str:
        source = self.source.edition
        page = reverse("compare", args=[source.work_id, source.witness, self.target.edition.witness])
        return f"{page}?{source.at_query}{self.source.at}#here"


class SampleList(Sequence[Sample]):
    """A work's samples, of one form or of all. Only those that are asked for are made."""

    def __init__(self, in_work: WorkProfile, form: str = "") -> None:
        self.in_work = in_work
        # Citations name the work: spare each edition a query for it.
        in_work.source_edition.work = in_work.target_edition.work = in_work.work
        targets, forms = in_work.profile.targets, in_work.samples.forms
        if form and form not in targets:
            raise BadInput("{form} is not one of this profile's forms.", form=form[:20])
        self.rows = np.flatnonzero(forms == targets.index(form)) if form else np.arange(len(forms))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[i] for i in range(*index.indices(len(self)))]
        in_work, samples, row = self.in_work, self.in_work.samples, self.rows[index]
        return Sample(
            in_work.profile.targets[samples.forms[row]],
            Place(in_work.source_edition, int(samples.source_at[row])),
            Place(in_work.target_edition, int(samples.target_at[row])),
        )
