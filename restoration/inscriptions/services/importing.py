"""Store inscriptions and images of undeciphered graphs. An import never undoes what a person did."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from django.utils.text import slugify
from rapidfuzz.distance import Indel

from common.errors import BadInput
from common.locks import committing_import
from common.progress import N_
from common.reporter import Reporter
from corpus.editions.models import Gaiji
from corpus.editions.services.display import gaiji_forms
from corpus.editions.signals import texts_changed
from corpus.engine.graphs import is_graph
from corpus.history.models import Decision
from restoration.inscriptions.engine import periods, sample
from restoration.inscriptions.engine.matching import ALIKE, Stored, match
from restoration.inscriptions.engine.revising import Particulars, merged
from restoration.inscriptions.engine.tables.inscriptions import JICHENG, Record, read_contents
from restoration.inscriptions.engine.tables.sheets import read_file
from restoration.inscriptions.models import BIRD, PARTICULARS, Inscription
from restoration.inscriptions.services import deletions
from restoration.inscriptions.services.glyph_net import remove_sample_edges
from restoration.inscriptions.services.images import store_images
from restoration.inscriptions.services.revisions import add_revision, announce_change, record_change

MAX_IMAGE_BYTES = 1_000_000
TO_REVIEW = N_("To review: {source} now differs where this was corrected, and the correction was kept")


def import_inscriptions(
    reporter: Reporter,
    paths: Sequence[Path],
    catalogue: str = "",
    source: str = "",
    encoding: str = "utf-8",
    bring_back: bool = False,
) -> dict[str, Any]:
    """Read every file before storing any. A PNG named after an undeciphered graph is that graph's image."""
    if len(catalogue) > 40:
        raise BadInput("The catalogue's name is longer than {limit} characters.", limit=40)
    records, left_out, made_up = [], [], 0
    images: dict[str, bytes] = {}
    for done, path in enumerate(paths):
        reporter.progress(done, len(paths), N_("Reading inscriptions"))
        if path.suffix.lower() == ".png":
            graph, image = _graph_shown(path), _image(path)
            if images.setdefault(graph, image) != image:
                raise BadInput("Two different images are named after {graph}. Choose one.", graph=graph)
        else:
            found = read_contents(read_file(path), path.name, encoding)
            # An export of the sample must not come back as evidence.
            real = [record for record in found.records if record.source != sample.SOURCE]
            made_up += len(found.records) - len(real)
            credited = [replace(record, source="") for record in real] if source else real
            records += [(record, (source or path.name)[:200]) for record in credited]
            left_out += [f"{path.name} ({title})" for title in found.sheets_left_out]
    if source == BIRD:  # Someone may have uploaded a better image.
        shown = set(Gaiji.objects.filter(graph__in=images).values_list("graph", flat=True))
        images = {graph: image for graph, image in images.items() if graph not in shown}
    report = store_inscriptions(reporter, records, images, catalogue, bring_back=bring_back)
    return report | {"sheets_left_out": left_out, "made_up": made_up}


def store_inscriptions(
    reporter: Reporter,
    records: Sequence[tuple[Record, str]],
    images: Mapping[str, bytes],
    catalogue: str = "",
    is_sample: bool = False,
    bring_back: bool = False,
) -> dict[str, Any]:
    """Each record comes with its source. The report's lists hold slugs."""
    sheets, seen, credits = defaultdict(list), set(), {}
    for record, source in records:
        row = _particulars(record, catalogue)
        # Without a number, only the name and the date tell apart two vessels with one text.
        if (key := (row.catalogue, row.number, row.text) if row.number else row) not in seen:
            sheets[source].append(row)
            seen.add(key)
            credits[row] = record.source
    outcomes: dict[str, list[str]] = defaultdict(list)
    with committing_import(reporter):
        if any(record.text for record, _ in records) and not is_sample:
            _remove_sample()
        stored = (row for it in Inscription.objects.all() for row in it.rows)
        deleted = deletions.left_deleted(credits.keys(), stored, bring_back)
        for source, rows in sheets.items():
            texts = {row: credits[row] for row in rows if row.text and row not in deleted}
            _store_sheet(texts, source, is_sample, reporter.user, outcomes)
            _describe([row for row in rows if not row.text], source, reporter.user, outcomes)
        replaced = store_images(images)
    gaiji_forms.cache_clear()
    if outcomes["added"] or outcomes["revised"]:
        texts_changed.send(Inscription, progress=reporter.progress)
    read = [row for rows in sheets.values() for row in rows]
    dates = {row.date: periods.read_range(row.date) for row in read if row.date}
    numbers = Counter(Inscription.objects.exclude(number="").values_list("catalogue", "number"))
    return {
        "added": len(outcomes["added"]),
        "updated": len(outcomes["revised"]),
        "unchanged": len(read)
        - len(outcomes["added"])
        - len(outcomes["revised"])
        - len(outcomes["not_described"])
        - len(deleted),
        "repeated": len(records) - len(read),
        "images": len(images),
        "images_replaced": replaced,
        "left_deleted": [_label(row) for row in read if row in deleted],
        **{name: outcomes[name] for name in ("revised", "corrections_kept", "to_review", "not_described")},
        "shared_numbers": sorted({row.number for row in read if numbers[row.catalogue, row.number] > 1}),
        "unread_dates": sorted(words for words, date in dates.items() if not date.first[0]),
        "date_ranges": sorted(words for words, date in dates.items() if date.is_range),
        "partly_read_dates": {
            words: date.unread for words, date in dates.items() if date.first[0] and date.unread
        },
    }


def add(particulars: Particulars, source: str, user: Any) -> Inscription:
    """One inscription that a person typed."""
    [inscription] = _create({particulars: ""}, source, False, user)
    announce_change()
    return inscription


def _remove_sample() -> None:
    """What a person has corrected stays, and so does a model that they trained on it."""
    keys = {it.subject: it.pk for it in Inscription.objects.filter(is_sample=True)}
    corrected = set(Decision.objects.filter(subject__in=keys).values_list("subject", flat=True))
    Inscription.objects.filter(pk__in=[keys[subject] for subject in keys.keys() - corrected]).delete()
    remove_sample_edges()


def _store_sheet(
    credits: Mapping[Particulars, str],
    source: str,
    is_sample: bool,
    user: Any,
    outcomes: dict[str, list[str]],
) -> None:
    """Each row comes with the source that its own cell names, if any."""
    rows = list(credits)
    stored = list(Inscription.objects.select_for_update().filter(is_sample=is_sample).order_by("pk"))
    found = match(rows, source, [Stored(it.particulars, it.last_imports) for it in stored])
    for line, at in sorted(found.items()):
        for outcome in _import_again(stored[at], rows[line], source, user):
            outcomes[outcome].append(stored[at].slug)
    new = _create(
        {row: credits[row] for line, row in enumerate(rows) if line not in found}, source, is_sample, user
    )
    outcomes["added"] += [it.slug for it in new]


def _describe(rows: list[Particulars], source: str, user: Any, outcomes: dict[str, list[str]]) -> None:
    """A row with no text is about the vessel of its number, which several scholars may have read."""
    for row in rows:
        stored = list(
            Inscription.objects.select_for_update().filter(catalogue=row.catalogue, number=row.number)
        )
        if not stored or any(
            Indel.normalized_similarity(it.wording, stored[0].wording) < ALIKE for it in stored
        ):
            outcomes["not_described"].append(f"{row.catalogue} {row.number}".strip())
            continue
        for inscription in stored:
            for outcome in _import_again(inscription, row, source, user):
                outcomes[outcome].append(inscription.slug)


def _import_again(inscription: Inscription, row: Particulars, source: str, user: Any) -> list[str]:
    """Only what the sheet has changed since its last import is taken from it."""
    ours, earlier = inscription.particulars, inscription.last_imports
    # A sheet under a new name is compared with the one that it is most like, or else with the latest.
    base = earlier.get(source) or max(
        reversed(earlier.values()),
        key=lambda it: (row.completed(it) == it, row.text == it.text),
        default=Particulars(),
    )
    is_unworded = (row.dynasty, row.period, row.date) == (
        base.dynasty,
        base.period,
        f"{base.dynasty} {base.period}".strip(),
    )
    if (
        is_unworded and source not in earlier
    ):  # A table of dynasties and periods says nothing new of the date.
        row = replace(row, date=base.date)
    if not row.text:  # The sheet that gave the text may have changed it since.
        base = replace(base, text=ours.text)
    row = row.completed(base)
    if row != earlier.get(source):
        others = [each for each in inscription.imports if each["source"] != source]
        inscription.imports = [*others, {"source": source, "row": asdict(row)}]
        Inscription.objects.filter(pk=inscription.pk).update(imports=inscription.imports)
    new, clashed = merged(base, ours, row)
    if is_revised := new != ours or clashed:
        what = N_("Imported it again from {source}, as revision {number}")
        add_revision(inscription, row, what, user, source=source)
        if new != row:
            add_revision(
                inscription, new, N_("Made the earlier corrections again, as revision {number}"), user
            )
        if clashed:
            record_change(inscription, TO_REVIEW, user, row, new, source=source)
    return ["revised"] * is_revised + ["corrections_kept"] * (new != row) + ["to_review"] * clashed


def _create(rows: Mapping[Particulars, str], source: str, is_sample: bool, user: Any) -> list[Inscription]:
    slugs, new = set(Inscription.objects.values_list("slug", flat=True)), []
    for row, credit in rows.items():
        prefix = "" if row.catalogue == JICHENG else row.catalogue
        stem = slugify(f"{prefix} {row.number}", allow_unicode=True)[:90]
        slug = stem = stem or "text-" + hashlib.sha256(row.text.encode()).hexdigest()[:8]
        copy = 1
        while slug in slugs:
            slug = f"{stem}-{(copy := copy + 1)}"
        slugs.add(slug)
        imports = [{"source": source, "row": asdict(row)}]
        new.append(
            Inscription(
                slug=slug, source=credit or source, is_sample=is_sample, imports=imports, **asdict(row)
            )
        )
        new[-1].measure()
    if not is_sample:
        who = {"user": user, "username": user.get_username()} if user else {}
        what = N_("Added it from {source}") if source else N_("Added it")
        entries = [Decision(subject=it.subject, what=what, values={"source": source}, **who) for it in new]
        Decision.objects.bulk_create(entries, batch_size=500)
    return Inscription.objects.bulk_create(new, batch_size=500)


def _particulars(record: Record, catalogue: str) -> Particulars:
    catalogue = record.catalogue or catalogue or (JICHENG if record.number.isdecimal() else "")
    said = asdict(record) | {"catalogue": catalogue if record.number else "", "period": record.phase}
    return Particulars(**{name: said[name] for name in PARTICULARS})


def _label(row: Particulars) -> str:
    return " ".join(filter(None, [row.catalogue, row.number, row.name])) or row.text[:14]


def _graph_shown(path: Path) -> str:
    # Uploading may strip the brackets from a file's name.
    graph = f"[{path.stem.strip('[]')}]"
    if not (graph.startswith("[UNK") and is_graph(graph) and len(graph) <= 40):
        raise BadInput("{name} is not named after a graph, as [UNK-00020-0].png is.", name=path.name)
    return graph


def _image(path: Path) -> bytes:
    data = read_file(path)
    if len(data) > MAX_IMAGE_BYTES or not data.startswith(b"\x89PNG\r\n\x1a\n"):
        raise BadInput("{name} is not a PNG of at most 1 MB.", name=path.name)
    return data
