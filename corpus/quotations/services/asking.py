"""From a request to an answer, within the visitor's allowance."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest

from corpus.editions.models import Work
from corpus.editions.services.revisions import checked_anchor, follow
from corpus.parallels.services.passage import meter
from corpus.parallels.services.reuse import witness_named, work_named
from corpus.quotations.services.keeping import Pair
from corpus.quotations.services.listing import Quotations
from corpus.quotations.services.quoters import Quoters
from corpus.search.services.library import open_library
from jobs.models import Job
from jobs.services import allowance, aside
from jobs.services.submitting import submit

QUICKLY_LISTED = 1_000_000


def quotations_for(request: HttpRequest, options: Mapping[str, Any]) -> Quotations | Job:
    """The list, or else the job that will find it."""
    names = {name: options[name] for name in ("work", "of", "witness", "of_witness")}
    pair = Pair.named(Work.objects.visible_to(request.user), **names)
    if pair.edition.length + pair.source.length > QUICKLY_LISTED:
        aside.hand_over()
    if (rows := pair.kept()) is None:
        aside.hand_over()
        allowance.spend(request)
        rows = pair.find_quickly()
    if rows is not None:
        return Quotations(pair, rows, options)
    private_to = pair.edition.work.private_to or pair.source.work.private_to
    subject = f"{pair.edition} ← {pair.source}"
    return submit("find_quotations", pair.query, subject=subject, request=request, private_to=private_to)


def quoters_for(request: HttpRequest, options: Mapping[str, Any]) -> Quoters:
    meter(request, options["to"] - options["at"])
    edition = witness_named(
        work_named(Work.objects.visible_to(request.user), options["work"]), options["witness"]
    )
    anchor = checked_anchor(edition, options.get("rev", edition.revision), options["at"], options["to"])
    [(start, end, _)] = follow(edition, [anchor])
    return Quoters(edition, start, end, open_library(request.user))
