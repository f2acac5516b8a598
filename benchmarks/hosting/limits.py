"""Send ten times each limit to a site whose processes may each have 1 GB, and time the refusal."""

import http.client
import io
import time
import zipfile
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import psutil

from benchmarks.hosting.site import Site, new_site, parser, report

MEMORY = 1 << 30
TIMES = 10


def archive(files: int, size: int) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for number in range(files):
            with zipped.open(f"{number}.txt", "w", force_zip64=True) as file:
                for done in range(0, size, 3_000_000):
                    file.write(("之" * (min(size - done, 3_000_000) // 3)).encode())
    return data.getvalue()


def pairs(count: int) -> str:
    return "".join(f"{chr(0x4E00 + n % 2000)},{chr(0x6000 + n // 2000)}\n" for n in range(count))


def oversized() -> Iterator[tuple[str, str, bool, dict[str, Any]]]:
    """(the limit, the route, whether staff send it, the request)"""
    from common.files import archives, tables
    from corpus.editions.engine.witnesses import MAX_GRAPHS
    from corpus.parallels.engine import finding
    from corpus.search.engine import query
    from corpus.search.services import concordance
    from restoration.inscriptions.engine import notation
    from restoration.inscriptions.engine.tables import glyph_nets, inscriptions
    from restoration.workbench.engine import damage
    from restoration.workbench.services import restoring
    from tagging.engine.treebanks import formats
    from tagging.services import limits as tagging
    from variants.normaliser import services as normaliser

    def text(graph: str, limit: int) -> dict[str, Any]:
        return {"files": {"text": (None, "王" + graph * limit * TIMES)}}

    def file(content: str | bytes, field: str = "file", name: str = "a.txt", **data: str) -> dict[str, Any]:
        return {"files": {field: (name, content)}, "data": data}

    yield "query", "search", False, {"params": {"q": "之" * query.MAX_GRAPHS * TIMES}}
    excluded = [f"之{chr(0x4E00 + n)}" for n in range(concordance.MAX_EXCLUDED * TIMES)]
    yield "excluded phrases", "search", False, {"params": {"q": "之", "exclude": excluded}}
    yield "passage", "parallels", False, text("之", finding.MAX_GRAPHS)
    for route in ("restorations", "datings"):
        yield f"{route}: characters", route, False, text("之", notation.MAX_CHARACTERS)
        yield f"{route}: graphs", route, False, text("之", notation.MAX_GRAPHS)
    yield "lost graphs", "restorations", False, text("□", damage.MAX_LOST)
    yield "file to restore: bytes", "restorations/file", False, file("a" * restoring.MAX_FILE_BYTES * TIMES)
    yield (
        "file to restore: texts",
        "restorations/file",
        False,
        file("王\n" * restoring.MAX_FILE_TEXTS * TIMES),
    )
    yield "file to restore: lost", "restorations/file", False, file(f"王{'□' * 100}\n" * 30)
    for route, limits in (("normalize", normaliser), ("tagging", tagging)):
        yield f"{route}: typed", route, False, text("之", limits.VISITOR_LIMIT)
        yield f"{route}: file", route, False, file("之" * limits.VISITOR_LIMIT * TIMES)
        yield f"{route}: staff", route, True, file("之" * limits.STAFF_LIMIT * TIMES)
    for name, files, size in (
        ("archive: bytes", 1, archives.MAX_UNPACKED_BYTES * TIMES),
        ("archive: files", archives.MAX_FILES * TIMES, 3),
        ("witness", 1, 3 * MAX_GRAPHS * TIMES),
    ):
        yield name, "editions", True, file(archive(files, size), "files", "a.zip", work="W")
    yield "table: rows", "dictionaries", True, file(pairs(tables.MAX_ROWS * TIMES), name="a.csv")
    rows = "text\n" + "王\n" * inscriptions.MAX_INSCRIPTIONS * TIMES
    yield "inscriptions", "inscriptions", True, file(rows, "files", "a.csv")
    yield "glyph net", "glyph-clusters", True, file(pairs(glyph_nets.MAX_EDGES * TIMES), "files", "Yin.csv")
    tags = "".join(f"王/T{n}\n" for n in range(formats.MAX_TAGS * TIMES))
    yield "tags", "treebanks", True, file(tags, "files") | {"data": {"name": "many"}}


def refusal(site: Site, route: str, request: dict[str, Any]) -> tuple[float, str]:
    """How long it took, and why. What a worker refuses is timed from the start of its job."""
    response = (site.get if "params" in request else site.post)(f"/api/v1/{route}/", **request)
    if response.status_code == 202:
        job = site.job_ended(response.json()["id"])
        started, finished = (datetime.fromisoformat(job[at]) for at in ("started_at", "finished_at"))
        return (finished - started).total_seconds(), job["error"]
    said = response.json()["error"]["message"] if 400 <= response.status_code < 500 else ""
    return response.elapsed.total_seconds(), said


def announced(site: Site, size: int, content_type: str) -> tuple[float, str]:
    """A body that is too large to take is refused from its header."""
    started = time.monotonic()
    connection = http.client.HTTPConnection(site.addresses[0].removeprefix("http://"), timeout=10)
    headers = {"Content-Length": str(size), "Content-Type": content_type}
    connection.request("POST", "/api/v1/editions/", headers=headers)
    response = connection.getresponse()
    return time.monotonic() - started, response.reason if response.status == 413 else ""


def main() -> None:
    with new_site(parser(__doc__).parse_args().stack, OMP_NUM_THREADS="1", MALLOC_ARENA_MAX="2") as site:
        site.connect(sample=True)
        from common.outages import OUT_OF_MEMORY
        from jobs.services.attempt import UNEXPECTED
        from jobs.services.uploads import MAX_STAFF_UPLOAD_BYTES

        site.start()
        for process in site.webs + site.workers:
            psutil.Process(process.pid).rlimit(psutil.RLIMIT_AS, (MEMORY, MEMORY))
        staff = site.staff_headers()
        refusals = {
            name: refusal(site, route, request | {"headers": staff if by_staff else {}})
            for name, route, by_staff, request in oversized()
        }
        refusals["upload"] = announced(site, MAX_STAFF_UPLOAD_BYTES * TIMES, "multipart/form-data")
        faults = (UNEXPECTED.partition("(")[0], OUT_OF_MEMORY)
        report(
            {name: f"{seconds:.2f} s: {said}" for name, (seconds, said) in refusals.items()},
            all_refused=all(said and not said.startswith(faults) for _, said in refusals.values()),
            within_a_second=all(seconds < 1 for seconds, _ in refusals.values()),
            no_process_died=all(process.poll() is None for process in site.webs + site.workers),
        )


if __name__ == "__main__":
    main()
