"""Install the last commit from a wheel, then from a git URL, and use each outside the checkout."""

import os
import re
import signal
import subprocess
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

from benchmarks.hosting.site import ROOT, report, wait_for


def works(folder: Path, name: str) -> bool:
    """With nothing on the PATH but the environment: no gettext, no git and no checkout."""
    env = {"PATH": str(folder / "venv/bin"), "JIAOKAN_HOME": str(folder / name)}
    env |= {"JIAOKAN_SOURCES": str(folder / "none"), "JIAOKAN_ENCODERS": str(folder / "none")}
    with subprocess.Popen(
        ["jiaokan", "start", "--port=0"], env=env, cwd=folder, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())[0]

            def get(path: str, **options: object) -> requests.Response:
                return requests.get(address + path, timeout=60, **options)

            wait_for(lambda: get("api/v1/jobs/?kind=starter&state=done").json()["count"])
            return (
                "異體字" in get("", headers={"Accept-Language": "zh-TW"}).text
                and get("api/v1/search/?q=学不可以已").json()["count"] > 0
                and all(get(path).ok for path in ("static/css/base.css", "profiles/", "api/v1/docs/"))
            )
        finally:
            process.send_signal(signal.SIGINT)


def main() -> None:
    with TemporaryDirectory(prefix="jiaokan-drill-") as scratch:
        folder = Path(scratch)
        venv.create(folder / "venv", with_pip=True)
        commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
        url = f"git+{ROOT.as_uri()}@{commit}"

        def pip(*arguments: object) -> None:
            line = [folder / "venv/bin/pip", "--quiet", *map(str, arguments)]
            subprocess.check_call(line, cwd=folder, env={**os.environ, "PYTHONPATH": ""})

        pip("wheel", "--no-deps", url)
        (wheel,) = folder.glob("*.whl")
        pip("install", "--no-compile", wheel)
        from_wheel = works(folder, "from-wheel")
        pip("uninstall", "--yes", "jiaokan")
        pip("install", url)
        report(
            {"wheel kB": wheel.stat().st_size // 1000}, wheel=from_wheel, git_url=works(folder, "from-git")
        )


if __name__ == "__main__":
    main()
