"""Store the edges of the glyph net, and derive its clusters."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from common.locks import committing_import
from common.progress import N_
from common.reporter import Reporter
from corpus.dictionaries.services.revisions import replace_links
from corpus.engine.variants.links import GLYPH_NET, Link
from restoration.inscriptions.engine.finding import spaced
from restoration.inscriptions.engine.glyphnet import Edge, GlyphNet
from restoration.inscriptions.engine.periods import CHINESE_ERAS, ERAS
from restoration.inscriptions.engine.tables.glyph_nets import read_glyph_net
from restoration.inscriptions.engine.tables.sheets import read_file
from restoration.inscriptions.models import GlyphCluster, GlyphEdge
from restoration.inscriptions.services import deletions


def import_glyph_net(
    reporter: Reporter,
    paths: Sequence[Path],
    era: str = "",
    source: str = "",
    encoding: str = "utf-8",
    bring_back: bool = False,
) -> dict[str, Any]:
    edges: dict[Edge, str] = {}
    for done, path in enumerate(paths):
        reporter.progress(done, len(paths), N_("Reading the glyph net"))
        found = read_glyph_net(read_file(path), path.name, era, encoding)
        edges |= dict.fromkeys(found, (source or path.name)[:200])
    return store_edges(reporter, edges, bring_back=bring_back)


def store_edges(
    reporter: Reporter, edges: Mapping[Edge, str], is_sample: bool = False, bring_back: bool = False
) -> dict[str, Any]:
    with committing_import(reporter):
        if not is_sample:
            remove_sample_edges()
        stored = {edge for row in GlyphEdge.objects.all() for edge in (row.edge, row.imported_edge)}
        deleted = deletions.left_deleted(edges.keys(), stored, bring_back)
        new = [
            GlyphEdge(**asdict(edge), source=source, is_sample=is_sample)
            for edge, source in edges.items()
            if edge not in stored and edge not in deleted
        ]
        if GlyphEdge.objects.bulk_create(new, batch_size=500):
            rebuild_clusters()
    return {
        "added": len(new),
        "unchanged": len(edges) - len(new) - len(deleted),
        "left_deleted": [f"{edge.variant} → {edge.anchor}" for edge in edges if edge in deleted],
        "without_era": sum(not edge.era for edge in edges),
        "clusters": GlyphCluster.objects.count(),
    }


def correct_edge(row: GlyphEdge) -> None:
    """Save an edge that a person made or changed. No import brings back what it was, or takes it away."""
    with transaction.atomic():
        if (was := GlyphEdge.objects.filter(pk=row.pk).first()) and not was.imported:
            row.imported = asdict(was.edge)
        row.is_sample = False
        row.save()
        rebuild_clusters()


def delete_edges(rows: QuerySet[GlyphEdge]) -> None:
    with transaction.atomic():
        deletions.remember(
            edge for row in rows if not row.is_sample for edge in (row.edge, row.imported_edge)
        )
        rows.delete()
        rebuild_clusters()


def remove_sample_edges() -> None:
    if GlyphEdge.objects.filter(is_sample=True).delete()[0]:
        rebuild_clusters()


def rebuild_clusters() -> None:
    """Call this in the transaction that changed the edges."""
    rows = {row.edge: row for row in GlyphEdge.objects.all()}
    net, clusters = GlyphNet(rows), []
    for anchor, forms in net.clusters.items():
        edges = net.within(anchor)
        clusters.append(
            GlyphCluster(
                anchor=anchor,
                forms=sorted(forms - {anchor}),
                edges=[asdict(edge) for edge in edges],
                size=len(forms),
                spaced_eras=spaced(era for era in ERAS if any(edge.era == era for edge in edges)),
                sources=sorted({rows[edge].source for edge in edges}),
                is_sample=any(rows[edge].is_sample for edge in edges),
            )
        )
    GlyphCluster.objects.all().delete()
    GlyphCluster.objects.bulk_create(clusters, batch_size=500)
    # The sample's edges stay out of the dictionaries, where nothing would mark them as made up.
    eras = defaultdict(list)
    for edge in net.edges:
        if not rows[edge].is_sample:
            eras[edge.variant, edge.anchor].append(CHINESE_ERAS.get(edge.era, ""))
    links = [Link(*pair, GLYPH_NET, detail=" ".join(names).strip()) for pair, names in eras.items()]
    replace_links(GLYPH_NET, "Glyph net", links)
