"""Making an edition, and changing its passage, its witnesses and its editors."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, NamedTuple

from django.contrib.auth import get_user_model
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext, ngettext

from common.access import check_may_edit, is_editor
from common.errors import BadInput
from common.progress import N_
from corpus.citing.engine.titles import plain_title
from corpus.editing import models
from corpus.editing.engine.rules import DEFAULT_RULES
from corpus.editing.models import CriticalEdition, Witness
from corpus.editing.services.changing import Clash, advance, locked, name_of
from corpus.editing.services.passages import Passage, located
from corpus.editing.services.ruling import row_of
from corpus.editing.services.sharing import check_may_share, check_may_use
from corpus.editions.models import Edition, Work
from corpus.editions.services.revisions import anchor_at
from corpus.history.services import erase, record
from corpus.layers.engine.dates import Byline
from corpus.layers.services.dating import dates_of

USUAL_NAMES = {
    "WYG": "四庫本", "SBCK": "叢刊本", "tls": "TLS本", "T": "大正藏本", "TKD": "高麗藏本", "ZTDZ": "道藏本",
    "HFL": "涵芬樓本", "T@SONG": "宋本", "T@YUAN": "元本", "T@MING": "明本", "T@GONG": "宮本", "T@LI": "麗本",
    "T@NANZANG": "南藏本", "T@BEIZANG": "北藏本", "T@QISHA": "磧砂藏本",
}  # fmt: skip
SETTINGS = ("title", "author", "signed", "with_commentary", "punctuation_from", "principles")


class Naming(NamedTuple):
    name: str = ""
    description: str | None = None


def usual_naming(source: Edition) -> Naming:
    name = USUAL_NAMES.get(source.witness) or source.witness[:39].removesuffix("本") + "本"
    known = source.witness_name if source.witness_name != source.witness else source.description
    return Naming(name, known[:300])


def create_edition(
    user: Any,
    work: Work,
    base: str,
    witnesses: Mapping[str, Naming] | None = None,
    passage: Passage = Passage(),  # noqa: B008
    **settings: Any,
) -> CriticalEdition:
    """`witnesses` are by their names in the work: by default all, as they are usually named."""
    if not is_editor(user) or not Work.objects.visible_to(user).filter(pk=work.pk).exists():
        raise PermissionDenied
    named = (
        dict.fromkeys(work.editions.values_list("witness", flat=True), Naming())
        if witnesses is None
        else witnesses
    )
    sources = _sources(work, [base, *named])
    span, heading = located(sources, passage)
    defaults = {
        "title": "·".join(filter(None, [plain_title(work.title), heading]))[:200],
        "author": _credited(work, sources[base], settings.get("with_commentary", True)),
        "signed": name_of(user),
        "punctuation_from": _best_punctuated(sources),
    }
    # An edition may go unsigned, as for review.
    settings = defaults | {name: value for name, value in settings.items() if value != "" or name == "signed"}
    with transaction.atomic():
        edition = CriticalEdition.objects.create(
            work=work, owner=user, ends=_ends(sources[base], span), **settings
        )
        for key, source in sources.items():
            role = Witness.Role.BASE if key == base else Witness.Role.DIRECT
            _named(
                Witness(edition=edition, source=source, role=role, revision=source.revision), named.get(key)
            )
        _check(edition)
        models.Rule.objects.bulk_create(row_of(rule, edition=edition, changed_in=0) for rule in DEFAULT_RULES)
        record(
            edition.subject, N_("Began the edition, on {base}"), user, base=base, after=_described(edition)
        )
    return edition


def change_setup(
    edition: CriticalEdition,
    user: Any,
    *,
    state: int,
    witnesses: Mapping[str, Naming] | None = None,
    passage: Passage | None = None,
    co_editors: Sequence[str] | None = None,
    **settings: Any,
) -> None:
    """What is not given stays. `witnesses` are all that stay or come, by key; the base always stays."""
    rows = {row.key: row for row in edition.witnesses.select_related("source")}
    base, wanted = next(iter(rows)), rows if witnesses is None else witnesses
    direct = [key for key in (base, *wanted) if not (key in rows and rows[key].is_indirect)]
    if passage is not None or not rows.keys() >= set(direct):
        check_may_use(edition, Work.objects.get(pk=edition.work_id))
    sources = _sources(edition.work, direct)
    if passage is not None:
        settings["ends"] = _ends(sources[base], located(sources, passage)[0])
    with changing_setup(edition, user, state) as edition:
        if witnesses is not None:
            edition.witnesses.filter(
                pk__in=[row.pk for key, row in rows.items() if key not in (base, *wanted)]
            ).delete()
            for key, naming in witnesses.items():
                new = {"edition": edition, "role": Witness.Role.DIRECT}
                _named(
                    rows.get(key) or Witness(source=sources[key], revision=sources[key].revision, **new),
                    naming,
                )
        if co_editors is not None:
            _share(edition, user, co_editors)
        if settings.get("punctuation_from", edition.punctuation_from) not in sources:
            is_removed = settings.get("punctuation_from", base) in rows
            settings |= {"punctuation_from": base} if is_removed else {}
        for name, value in settings.items():
            setattr(edition, name, value)
        edition.save(update_fields=settings)


@contextmanager
def changing_setup(
    edition: CriticalEdition, user: Any, state: int | None = None
) -> Iterator[CriticalEdition]:
    """`state` is the one that the editor saw, if the change could overwrite something."""
    check_may_edit(user, edition)
    with transaction.atomic():
        edition = locked(edition)
        if state is not None and edition.set_up_in > state:
            raise Clash("The setup was changed while you looked at it. Nothing of yours has been saved yet.")
        before = _described(edition)
        yield edition
        _check(edition)
        if (now := _described(edition)) != before:
            advance(edition, set_up_in=edition.state + 1)
            was, new = (
                " · ".join(line for line in one if line not in other)
                for one, other in ((before, now), (now, before))
            )
            record(edition.subject, N_("Changed the setup"), user, before=was, after=new)


def _described(edition: CriticalEdition) -> list[str]:
    """A line for each thing that the setup holds."""
    rows = edition.witnesses.select_related("source")
    return [
        *(f"{name}: {getattr(edition, name)}" for name in SETTINGS),
        "passage: " + "–".join("{graphs} {start}".format(**end) for end in edition.ends),
        *(f"{row.source} {row.key * row.is_indirect}= {row.name} {row.description}".strip() for row in rows),
        *(f"co-editor: {one.get_username()}" for one in edition.co_editors.order_by("pk")),
    ]


def _sources(work: Work, names: Sequence[str]) -> dict[str, Edition]:
    known = {source.witness: source for source in work.editions.all()}
    if missing := [name for name in names if name not in known]:
        raise BadInput("{work} has no witness named {name}.", work=work.pk, name=missing[0][:64])
    return {name: known[name] for name in names}


def _named(row: Witness, naming: Naming | None) -> None:
    usual = Naming(row.name, row.description) if row.pk else usual_naming(row.source)
    name, description = naming or usual
    row.name, row.description = (
        name or usual.name,
        (usual.description or "") if description is None else description,
    )
    row.save()


def _ends(base: Edition, span: tuple[int, int] | None) -> list[dict[str, Any]]:
    return [asdict(anchor_at(base, at, at + 1)) for at in (span[0], span[1] - 1)] if span else []


def _credited(work: Work, base: Edition, with_commentary: bool) -> str:
    """〔周〕荀況撰　〔唐〕楊倞注, with the commentator only if his commentary is printed."""
    dates = dates_of(work)
    persons = [*dates.main.persons, *(dates.note.persons if with_commentary and len(base.text.notes) else ())]
    credits = (str(Byline(one.dynasty, one.name, one.function)) for one in dict.fromkeys(persons) if one.name)
    return "　".join(credits)[:200] if dates.main.persons or dates.note.persons else work.author


def _best_punctuated(sources: Mapping[str, Edition]) -> str:
    """The base, unless another witness has far more stops."""
    stops = {
        name: sum("。" in mark or "，" in mark for mark in one.text.marks.labels)
        for name, one in sources.items()
    }
    base, best = next(iter(stops)), max(stops, key=stops.__getitem__)
    return base if 2 * stops[base] >= stops[best] else best


def _check(edition: CriticalEdition) -> None:
    rows = list(edition.witnesses.select_related("source"))
    name, count = Counter(row.name for row in rows).most_common(1)[0]
    if count > 1:
        raise BadInput(
            "Two witnesses are both named {name}, and a note could not tell them apart.", name=name
        )
    if edition.punctuation_from not in (row.key for row in rows if not row.is_indirect):
        raise BadInput("Punctuation must come from one of the edition's witnesses.")


def check_owner(edition: CriticalEdition, user: Any) -> None:
    if edition.owner_id != user.pk:
        raise PermissionDenied


def _share(edition: CriticalEdition, user: Any, names: Sequence[str]) -> None:
    present = {one.get_username(): one for one in edition.co_editors.all()}
    if (wanted := set(names) - {edition.owner.get_username()}) != present.keys():
        check_owner(edition, user)
    for name in wanted - present.keys():
        check_may_share(edition)
        if not (one := get_user_model().objects.filter(username=name).first()) or not is_editor(one):
            raise BadInput(
                "There is no editor named {name}. Staff can give a colleague that role.", name=name[:40]
            )
        present[name] = one
    edition.co_editors.set([present[name] for name in wanted])


def losses(edition: CriticalEdition) -> Iterator[str]:
    count = edition.decisions.filter(is_current=True).count()
    yield ngettext("{count:,} decision.", "{count:,} decisions.", count).format(count=count)
    yield gettext("Its rules, its punctuation and its history. The witnesses stay.")
    if count := edition.versions.count():
        yield ngettext(
            "{count} published version, which others may have cited.",
            "{count} published versions, which others may have cited.",
            count,
        ).format(count=count)


@transaction.atomic
def delete_edition(edition: CriticalEdition, user: Any) -> None:
    check_owner(edition, user)
    erase(edition.subject)
    edition.delete()
