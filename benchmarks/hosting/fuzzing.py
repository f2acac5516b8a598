"""Run schemathesis, which pip installs, against the API of a throwaway site: as a visitor, and as staff."""

import re
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from benchmarks.hosting.site import Site, new_site, parser, report

# Not positive_data_acceptance: a schema cannot say that a query must be Chinese, or a file an edition.
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def furnish(site: Site) -> list[SplitResult]:
    """As the tests do, with something for every route. Returns an address for each."""
    site.env |= {"JIAOKAN_SOURCES": str(site.folder / "none")}
    site.connect()
    from django.conf import settings
    from django.contrib.auth.models import User
    from django.test import Client

    from tests.jiaokan.whole_site import tour
    from tests.variants.calendars import write_attentive_bert

    site.env["JIAOKAN_ENCODERS"] = encoder = write_attentive_bert(site.folder)
    settings.JIAOKAN_ENCODERS = [encoder]
    site.staff_headers()
    (client := Client(HTTP_HOST="127.0.0.1")).force_login(User.objects.get())
    tour.fill(client)
    return [urlsplit(unquote(address)) for address in tour.api_addresses().values()]


def real_values(paths: Collection[str], addresses: list[SplitResult], with_queries: bool) -> Iterator[str]:
    """Schemathesis's settings. Given a made-up key or term, an operation would not read the rest."""
    for path in paths:
        pattern = re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", path))
        for address in addresses:
            if (keys := pattern.fullmatch(address.path)) and (
                address.path == path or address.path not in paths
            ):
                values = {f"path.{name}": key for name, key in keys.groupdict().items()}
                values |= {f"query.{name}": term for name, term in parse_qsl(address.query) if with_queries}
                given = ", ".join(f'"{name}" = "{value}"' for name, value in values.items())
                yield f'[[operations]]\ninclude-path = "{path}"\nparameters = {{ {given} }}\n'


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--examples", type=int, default=50, help="for each operation")
    arguments.add_argument("--only", default="", help="a pattern of paths")
    options = arguments.parse_args()
    with new_site(options.stack, JIAOKAN_JOBS_PER_HOUR="1000000", JIAOKAN_SECONDS_PER_HOUR="0") as site:
        addresses = furnish(site)
        site.start(workers=False, webs=1)
        schema = site.get("/api/v1/schema/", headers={"Accept": "application/json"}).json()
        program = shutil.which("schemathesis") or Path(sys.executable).with_name("schemathesis")
        run = ["run", f"{site.addresses[0]}/api/v1/schema/", f"--checks={CHECKS}", "--seed=0"]
        run += [f"--max-examples={options.examples}", "--max-redirects=0"]
        run += ["--phases=coverage,fuzzing", "--generation-database=none"]

        def with_real(name: str, with_queries: bool) -> list:
            settings = "\n".join(real_values(schema["paths"], addresses, with_queries))
            (file := site.folder / f"{name}.toml").write_text(settings, encoding="utf-8")
            return [program, f"--config-file={file}", *run, f"--include-path-regex={options.only or '/'}"]

        staff = [f"--header={name}: {value}" for name, value in site.staff_headers().items()]
        # Deleting comes last, so that the other operations have something to answer about.
        runs = {
            "visitor": with_real("terms", True),
            "staff": [*with_real("keys", False), *staff, "--exclude-method=DELETE"],
            "staff_with_any_key": [
                program,
                *run,
                *staff,
                f"--include-path-regex=^(?=.*[{{]).*(?:{options.only})",
            ],
        }
        passed = {
            name: subprocess.call(command, cwd=site.folder, stdout=sys.stderr) == 0
            for name, command in runs.items()
        }
        if not all(passed.values()):
            print(site.log_tail(), file=sys.stderr)
        report({"operations": sum(map(len, schema["paths"].values()))}, **passed)


if __name__ == "__main__":
    main()
