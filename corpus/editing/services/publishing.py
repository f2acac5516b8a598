"""The finished edition: as a book, in each form of file, and as a numbered version."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from django.db.models import Max
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from common.errors import BadInput
from common.progress import N_
from corpus.editing.engine.press import word
from corpus.editing.engine.press.book import Book, Glyph
from corpus.editing.engine.press.glyphs import unencoded
from corpus.editing.engine.press.page import page_of
from corpus.editing.engine.press.plain import write_plain
from corpus.editing.engine.press.principles import general_principles
from corpus.editing.engine.press.tei import write_tei
from corpus.editing.models import CriticalEdition, Version
from corpus.editing.services.bench import Bench, open_bench
from corpus.editing.services.changing import Clash, changing
from corpus.editing.services.ruling import statement_of
from corpus.editing.services.setting_up import check_owner
from corpus.editing.services.sharing import check_may_share
from corpus.editions.models import Gaiji
from corpus.history.services import record
from jobs.services.prepared import Prepared, forget


class Form(NamedTuple):
    extension: str
    media_type: str
    write: Callable[..., str | bytes]


FORMS = {
    "docx": Form("docx", word.MEDIA_TYPE, word.write_word),
    "tei": Form("xml", "application/tei+xml", lambda book, **layout: write_tei(book)),
    "text": Form("txt", "text/plain", lambda book, **layout: write_plain(book)),
}


def principles_of(bench: Bench) -> list[str]:
    """The 凡例. A rule that touches nothing is not stated."""
    edition, sources, (start, end) = bench.edition, bench.sources, bench.sources.span
    lender, used = sources.lender, {rule.id for place in bench.draft.places for rule in place.rules}
    general = general_principles(
        list(sources.witnesses.values()),
        edition.with_commentary,
        sources.rows[lender.name].name if lender.closing else "",
        bool(sources.base.text.in_note[start:end].any()),
    )
    rules = [statement_of(bench, rule) for rule in bench.survey.rules if rule.id in used]
    return [*general, *rules, *filter(None, map(str.strip, edition.principles.splitlines()))]


def book_of(bench: Bench) -> Book:
    edition, copy = bench.edition, bench.scribe.whole()
    book = Book(
        edition.title,
        copy.body,
        tuple(bench.sources.witnesses.values()),
        copy.decisions,
        author=edition.author,
        editors=tuple(filter(None, [edition.signed])),
        version="未定稿",
        credit=_credit(bench),
        principles=principles_of(bench),
    )
    known = Gaiji.objects.filter(graph__in=list(unencoded(book)))
    return replace(
        book, glyphs={one.graph: Glyph(one.unicode_form, bytes(one.image), one.normal_form) for one in known}
    )


def _credit(bench: Bench) -> str:
    texts = bench.sources.texts.values()
    terms = filter(None, dict.fromkeys(one.licence for one in texts))
    sample = "此爲虛構示例，不可引用。" * any(one.work.is_sample for one in texts)
    return sample + (f"電子文本：{named}" if (named := "; ".join(terms)) else "")


def book_as_of(edition: CriticalEdition, version: int | None) -> Book:
    """A published version, or the edition as it now stands."""
    if version is None:
        return book_of(open_bench(edition))
    if not (stored := edition.versions.filter(number=version).values_list("book", flat=True).first()):
        raise BadInput("This edition has no version {number}.", number=version)
    return Book.from_json(stored)


def text_html(book: Book, vertical: bool = False) -> SafeString:
    return render_to_string("editing/published_text.html", {"page": page_of(book), "vertical": vertical})


def prepared_version(version: Version, form: str, **layout: bool) -> Prepared:
    """As one of the FORMS, or as the `html` of its page. A version never changes, so each is made once."""

    def content() -> list[str | bytes]:
        write = text_html if form == "html" else FORMS[form].write
        return [write(Book.from_json(version.book), **layout)]

    params = {"version": version.pk, "language": get_language(), "form": form, **layout}
    key = version.published_at.timestamp(), sorted(params.items())
    return Prepared(f"version {version.pk}", key, content, "prepare_version", params)


@receiver(post_delete, sender=Version)
def _forget_with_version(instance: Version, **signal: Any) -> None:
    forget(f"version {instance.pk}")


def publish(bench: Bench, user: Any, site: str = "", state: int | None = None) -> Version:
    """Freeze the edition as its next version, and let everyone read its versions."""
    check_owner(bench.edition, user)
    book = book_of(bench)
    with changing(bench, user) as now:
        edition = now.edition
        check_may_share(edition)
        if edition.state != bench.edition.state or state not in (None, edition.state):
            raise Clash("The edition was changed while you looked at it. Look at it again, and then publish.")
        number = (edition.versions.aggregate(last=Max("number"))["last"] or 0) + 1
        version = Version(edition=edition, number=number, title=edition.title)
        credited = "，".join(filter(None, [edition.author, edition.signed and f"{edition.signed}校"]))
        day, address = timezone.localdate(version.published_at), site + version.get_absolute_url()
        version.citation = (
            f"{credited}{'：' * bool(credited)}《{edition.title}》，第{number}版，{day}，{address}"
        )
        version.book = replace(book, version=f"第{number}版", citation=version.citation).to_json()
        version.save()
        CriticalEdition.objects.filter(pk=edition.pk).update(is_public=True)
        what = N_("Published version {number}")
        record(edition.subject, what, user, number=number, link=version.get_absolute_url())
    return version


def show_versions(edition: CriticalEdition, user: Any, public: bool) -> None:
    """Withdraw the published versions, or show them again. They are kept either way."""
    check_owner(edition, user)
    if public:
        check_may_share(edition)
    if CriticalEdition.objects.filter(pk=edition.pk, is_public=not public).update(is_public=public):
        what = (
            N_("Made the published versions public again")
            if public
            else N_("Withdrew the published versions")
        )
        record(edition.subject, what, user)
