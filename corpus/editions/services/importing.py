"""Store editions, the catalogue and the table of unencoded graphs."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from django.urls import is_valid_path
from django.utils.translation import gettext

from common.errors import BadInput
from common.files.archives import is_archive
from common.locks import committing_import
from common.progress import N_
from common.reporter import Reporter
from corpus.editions.engine.catalogue import read_catalogue, read_gaiji
from corpus.editions.engine.formats.branches import MASTER
from corpus.editions.engine.report import report_of
from corpus.editions.engine.sources import Options, bundles, kanripo_work, read_sources, several_witnesses
from corpus.editions.engine.witnesses import NAME, Witness, unused_name
from corpus.editions.models import CatalogueEntry, Edition, Gaiji, Work
from corpus.editions.services.display import gaiji_forms
from corpus.editions.services.revisions import is_imported, store_import
from corpus.editions.services.works import (
    DESCRIPTION,
    begins_private,
    check_may_import,
    drop_sample,
    work_for,
)
from corpus.editions.signals import imported, texts_changed
from corpus.history.services import record
from jobs.services.parts import Part, grouped, in_parts

Row = dict[str, Any]
PART_BYTES = 2_000_000
"""Of files, and so about as many graphs if they are compressed."""


def import_editions(
    reporter: Reporter,
    paths: Iterable[Path],
    *,
    work: str = "",
    witness: str = "",
    encoding: str = "utf-8",
    notes: str = "",
    by_source: Mapping[str, Mapping[str, str]] | None = None,
    names: Mapping[str, str] | None = None,
    skipped: Collection[str] = (),
    only: Collection[tuple[str, str]] | None = None,
    refusals: Iterable[BadInput] = (),
    only_new: bool = False,
    preview: bool = False,
    **description: str,
) -> dict[str, Any]:
    """Each file, or folder of Kanripo's, is stored whole or refused whole, and the batch goes on.

    A `preview` gives the same report and stores nothing. `names` and `skipped` have the keys of its rows.
    `only` has the work and name of each witness that is wanted, and `refusals` what has gone wrong already.
    """
    paths, passed_over = list(paths), list[str]()
    units = list(bundles(paths, passed_over))
    if witness and work and len(units) > 1:
        raise several_witnesses(witness)
    asked = {
        "options": asdict(Options(work, witness, encoding, notes, by_source or {})),
        "names": dict(names or {}),
        "skipped": list(skipped),
        "only_new": only_new,
        "preview": preview,
        "description": description,
    }
    parts = _divided(units, asked, only, is_divisible=not (work or preview))
    sources = [
        source for own in in_parts(reporter, "import_part", parts, N_("Reading editions")) for source in own
    ]
    sources.sort(key=itemgetter("order"))
    rows, working_copies, unused, errors = (
        [each for source in sources for each in source.get(name, ())]
        for name in ("rows", "working_copies", "passed_over", "refusals")
    )
    refused = [("", error) for error in refusals]
    refused += [(source, BadInput(template, **values)) for source, template, values in errors]
    if refused and not (rows or preview or working_copies):
        if len(errors) < 2:
            raise refused[0][1]
        causes = dict.fromkeys(error.translated(gettext) for _, error in refused)
        raise BadInput("Nothing was imported. {causes}", causes=" ".join(causes))
    if not preview:
        texts_changed.send(Edition, progress=reporter.progress)
        if only is None and (folders := [path for path in paths if path.is_dir()]):
            imported.send(Edition, reporter=reporter, paths=folders, works={row["work"] for row in rows})
    unread = [{"source": source, "refusal": error.translated(gettext)} for source, error in refused]
    return {
        "editions": rows,
        "refused": [each["refusal"] for each in unread],
        "unread": unread,
        "working_copies": working_copies,
        "passed_over": passed_over + unused,
    }


def _divided(
    units: list[list[Path]], asked: Row, only: Collection[tuple[str, str]] | None, is_divisible: bool
) -> list[Part]:
    """The witnesses of one work name one another, so they stay in one part."""
    works = [kanripo_work(unit) for unit in units] if is_divisible else [""] * len(units)
    together = defaultdict(list)
    for number, work in enumerate(works if all(works) else [""] * len(units)):
        together[work].append(number)

    def size_of(work: str) -> int:
        return sum(path.stat().st_size for n in together[work] for path in units[n] if path.is_file())

    parts = []
    for own, size in grouped(together, size_of, PART_BYTES):
        numbers = sorted(number for work in own for number in together[work])
        given = [(number, list(map(str, units[number]))) for number in numbers]
        wanted = (
            None if only is None else sorted(one for one in only if one[0] in own or one[0] not in together)
        )
        parts.append(Part({**asked, "units": given, "only": wanted}, size))
    return parts


def import_part(
    reporter: Reporter,
    units: Sequence[tuple[int, list[str]]],
    options: Row,
    names: Mapping[str, str],
    skipped: Collection[str],
    only: Collection[Sequence[str]] | None,
    only_new: bool,
    preview: bool,
    description: dict[str, str],
) -> list[Row]:
    """What became of these bundles: entries of the report, each with its `order` in the whole import."""
    batch = _Batch(Options(**options), names, None if only is None else set(map(tuple, only)))
    for sources in batch.read(reporter, units):
        with nullcontext() if preview else committing_import(reporter):
            for source, keyed in sources:
                wanted = [found for key, found in keyed.items() if preview or key not in skipped]
                try:
                    if preview:
                        own = _foreseen(wanted, reporter.user)
                        for row, key in zip(own, keyed, strict=True):
                            row |= {"key": key} | ({"status": "left out"} if key in skipped else {})
                    else:
                        own = store_witnesses(reporter, wanted, description, only_new=only_new)
                    batch.say(rows=own)
                except BadInput as error:
                    batch.refuse(source, error)
    if not preview:
        paths = [Path(path) for _, unit in units for path in unit if only is None]
        works = {row["work"] for entry in batch.entries for row in entry.get("rows", ())}
        imported.send(Edition, reporter=reporter, paths=list(filter(is_archive, paths)), works=works)
    return batch.entries


_Source = tuple[str, dict[str, Witness]]
"""The name of a file or folder, and its witnesses by their keys."""


@dataclass
class _Batch:
    """Reads one bundle at a time, and gives each witness a name that no other in the batch has."""

    options: Options
    names: Mapping[str, str]
    only: Collection[tuple[str, ...]] | None
    entries: list[Row] = field(default_factory=list)
    taken: dict[str, set[str]] = field(default_factory=dict)
    order: tuple[bool, int] = (False, 0)
    """Whether the source in hand is a master branch, and the number of its bundle."""

    def say(self, **lists: list[Any]) -> None:
        self.entries.append({"order": list(self.order), **lists})

    def refuse(self, source: str, error: BadInput) -> None:
        self.say(refusals=[(source, error.template, error.values)])

    def read(self, reporter: Reporter, units: Sequence[tuple[int, list[str]]]) -> Iterator[list[_Source]]:
        """A bundle's sources of one work at a time. A master branch waits, in case its witness follows."""
        masters: dict[str, tuple[int, Witness]] = {}
        for done, (number, unit) in enumerate(units):
            reporter.progress(done, len(units), N_("Reading editions"))
            self.order, reading = (False, number), read_sources(list(map(Path, unit)), self.options)
            self.say(passed_over=reading.passed_over)
            for refusal in reading.refusals:
                self.refuse(*refusal)
            by_work = defaultdict(list)
            for source, own in groupby(
                filter(self._is_wanted, reading.witnesses), lambda found: found.source
            ):
                keyed = {f"{number}/{source}/{found.name}": found for found in own}
                if any(found.stands_for for found in keyed.values()):
                    masters |= {key: (number, found) for key, found in keyed.items()}
                else:
                    by_work[next(iter(keyed.values())).work].append((source, self._named(keyed)))
            yield from by_work.values()
        for key, (number, found) in masters.items():
            self.order = True, number
            stored = Edition.objects.filter(work=found.work, witness=found.stands_for, work__is_private=False)
            if found.stands_for in self.taken.get(found.work, ()) or stored.exists():
                self.say(working_copies=[{"work": found.work, "of": found.stands_for}])
            else:
                yield [(found.source, self._named({key: found}))]

    def _is_wanted(self, found: Witness) -> bool:
        """Two archives of JIAOKAN_SOURCES may hold the same branch."""
        is_first = found.name not in self.taken.get(found.work, ())
        return self.only is None or (is_first and (found.work, found.name) in self.only)

    def _named(self, keyed: dict[str, Witness]) -> dict[str, Witness]:
        for key, found in keyed.items():
            taken = self.taken.setdefault(found.work, set())
            if (chosen := self.names.get(key, found.name)) != found.name:
                found.name, found.stands_for = unused_name(chosen, taken), ""
            elif not (found.is_kanripo or self.options.witness):
                reserved = {found.name} if _is_a_page(found) else set()
                found.name = unused_name(found.name, taken | reserved)
            if len(found.text):
                taken.add(found.name)
        return keyed


def _row(found: Witness, status: str) -> Row:
    return {"work": found.work, "witness": found.name, "status": status, "graphs": len(found.text)}


def _foreseen(witnesses: Sequence[Witness], user: Any) -> list[Row]:
    """What `store_witnesses` would do."""
    rows = []
    for found in witnesses:
        check_name(found.work)
        check_may_import(found.work, user)
        status = "imported" if len(found.text) else "empty"
        if len(found.text) and (
            edition := Edition.objects.filter(work=found.work, witness=found.name).first()
        ):
            status = "unchanged" if is_imported(edition, found.text.digest()) else "replaced"
        rows.append(_row(found, status) | report_of(found))
    return rows


def store_witnesses(
    reporter: Reporter,
    witnesses: Sequence[Witness],
    description: dict[str, str],
    *,
    is_sample: bool = False,
    only_new: bool = False,
) -> list[Row]:
    """Another text under a witness's name adds a revision or, with `only_new`, is passed over."""
    _check_names(witnesses)
    rows, reports = [], [report_of(found) for found in witnesses]
    with committing_import(reporter):
        for found, report in zip(witnesses, reports, strict=True):
            row = _row(found, "empty")
            if only_new and Edition.objects.filter(work=found.work, witness=found.name).exists():
                row["status"] = "unchanged"
            elif len(found.text):
                if not is_sample and not begins_private(reporter.user):
                    drop_sample()
                work = work_for(found.work, found.title, description, reporter.user, is_sample)
                _succeed_master(work, found, reporter.user)
                edition, row["status"] = store_import(
                    work, found.name, found.text, reporter.user, is_kanripo=found.is_kanripo, report=report
                )
                to_review = edition.report.get("corrections_to_review", 0)
                row |= {"revision": edition.revision, "corrections_to_review": to_review}
            rows.append(row | report)
    return rows


def _succeed_master(work: Work, found: Witness, user: Any) -> None:
    """A master branch that came first becomes the first revision of the witness that it stood for."""
    master = work.editions.filter(witness=MASTER).first() if found.is_kanripo else None
    if (
        master
        and master.report.get("stands_for") == found.name
        and not work.editions.filter(witness=found.name)
    ):
        work.editions.filter(pk=master.pk).update(witness=found.name)
        record(
            work.subject, N_("Renamed master to {witness}, of which it is a copy"), user, witness=found.name
        )


def check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise BadInput(
            "“{name}” cannot be a name: use up to 64 letters, digits, spaces and hyphens.", name=name
        )


def _is_a_page(found: Witness) -> bool:
    route = is_valid_path(f"/works/{found.work}/{found.name}/")
    return bool(route and route.url_name != "read")


def _check_names(witnesses: Sequence[Witness]) -> None:
    seen = set()
    for found in witnesses:
        check_name(found.work)
        check_name(found.name)
        if _is_a_page(found):
            raise BadInput("“{name}” is the name of a page. Give the witness another.", name=found.name)
        if (found.work, found.name) in seen:
            raise BadInput("Two witnesses of {work} are both named {name}.", work=found.work, name=found.name)
        seen.add((found.work, found.name))


def import_catalogue(reporter: Reporter, path: Path) -> int:
    entries = {entry.id: entry._asdict() for entry in read_catalogue(path)}
    if not entries:
        raise BadInput("{name} is not Kanripo's catalogue.", name=path.name)
    with committing_import(reporter):
        CatalogueEntry.objects.all().delete()
        CatalogueEntry.objects.bulk_create(CatalogueEntry(**fields) for fields in entries.values())
        # Works that came before the catalogue. Those that a person has described are left alone.
        for code in Work.objects.filter(dynasty="", author="", category="").values_list("pk", flat=True):
            if code in entries:
                described = {field: entries[code][field] for field in DESCRIPTION}
                Work.objects.filter(pk=code).update(**described)
    return len(entries)


def import_gaiji(reporter: Reporter, path: Path) -> int:
    graphs = {row.graph: Gaiji(**row._asdict()) for row in read_gaiji(path)}
    if not graphs:
        raise BadInput("{name} is not Kanripo's table of unencoded graphs.", name=path.name)
    with committing_import(reporter):
        Gaiji.objects.filter(graph__startswith="&KR").delete()
        Gaiji.objects.bulk_create(graphs.values(), batch_size=500)
    gaiji_forms.cache_clear()
    return len(graphs)
