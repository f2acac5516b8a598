"""`start` as a user runs it: real processes, on the broker that the environment names."""

import os
import re
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest
import requests

from common.errors import BadInput
from jiaokan.services.server import listen
from jiaokan.settings import ASSETS

# Windows can send a process only Ctrl-Break, and only if it leads a group.
OWN_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
INTERRUPT = getattr(signal, "CTRL_BREAK_EVENT", signal.SIGINT)
JIAOKAN = [sys.executable, ASSETS / "manage.py"]


@pytest.fixture
def env(tmp_path):
    own = ("DATABASE_URL", "DJANGO_SETTINGS_MODULE", "PYTHONUTF8")
    nowhere = str(tmp_path / "none")
    return {name: value for name, value in os.environ.items() if name not in own} | {
        "JIAOKAN_HOME": str(tmp_path / "王念孫 100%41 #1"),
        "JIAOKAN_SOURCES": nowhere,
        "JIAOKAN_ENCODERS": nowhere,
    }


@pytest.fixture
def started(env, tmp_path):
    command, output = [*JIAOKAN, "start", "--port=0"], {"stdout": subprocess.PIPE, "encoding": "utf-8"}
    with (
        (tmp_path / "log").open("w") as log,
        subprocess.Popen(command, env=env, stderr=log, creationflags=OWN_GROUP, **output) as process,
    ):
        yield process
        process.terminate()


def eventually(session, url, is_ready):
    for _ in range(1200):
        if is_ready(answer := session.get(url).json()):
            return answer
        time.sleep(0.25)
    pytest.fail(f"{url} still says {answer}")


def test_one_command_serves_works_and_stops(started, tmp_path):
    address, link = (re.search(r"http://\S+", started.stdout.readline())[0] for _ in range(2))
    owner, latecomer, visitor = (requests.Session() for _ in range(3))
    assert "signed in as the owner" in owner.get(link).text
    assert owner.get(address + "status/", allow_redirects=False).status_code == 200
    assert "has been used" in latecomer.get(link).text

    eventually(visitor, address + "api/v1/jobs/?kind=starter&state=done", lambda jobs: jobs["count"])
    job = visitor.post(address + "api/v1/restorations/", json={"text": "其萬年子子孫孫永□用"}).json()
    job = eventually(visitor, address + f"api/v1/jobs/{job['id']}/", lambda job: job["finished_at"])
    assert job["result"]["gaps"][0]["candidates"][0]["text"] == "寶"

    workers = psutil.Process(started.pid).children(recursive=True)
    started.send_signal(INTERRUPT)
    assert started.wait(60) == 0
    assert workers
    assert not any(worker.is_running() for worker in workers)
    assert "Warning" not in (tmp_path / "log").read_text()


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(BadInput, match="Cannot listen"):
        listen("127.0.0.1", taken.getsockname()[1])


@pytest.mark.parametrize("host", ["::1", "[::1]"])
def test_an_ipv6_address_is_listened_on(host):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    with listen(host, 0) as taken, pytest.raises(BadInput, match=r"listen on \[::1\]:"):
        assert taken.getsockname()[0] == "::1"
        listen(host, taken.getsockname()[1])


@pytest.mark.parametrize("code_page", ["cp950", "cp1252"])
def test_redirected_output_is_utf8_whatever_the_code_page(env, code_page):
    script = "import sys; print('𠂇学'); print('𠂇学', file=sys.stderr)"
    command = [*JIAOKAN, "shell", "-v0", "-c", script]
    said = subprocess.run(command, env=env | {"PYTHONIOENCODING": code_page}, capture_output=True)
    assert said.stdout == said.stderr == "𠂇学\n".encode()


def test_a_pattern_that_the_shell_left_alone_names_its_files(command, tmp_path):
    (folder := tmp_path / "[荀子]").mkdir()
    for name in ("甲", "乙"):
        (folder / f"{name}.txt").write_text("學不可以已", encoding="utf-8")
    assert len(command("import_editions", folder / "*.txt", "--work=W")["editions"]) == 2


def test_the_web_process_starts_without_the_large_libraries():
    large = {"torch", "transformers", "sklearn", "scipy.special", "scipy.sparse", "sqlalchemy"}
    script = f"import sys, jiaokan.wsgi, jiaokan.urls; print({large} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ASSETS, text=True) == "set()\n"


def test_the_documented_settings_pass_the_deployment_checks():
    env = {
        **os.environ,
        "JIAOKAN_HTTPS": "true",
        "JIAOKAN_HOSTS": "jiaokan.example",
        "DJANGO_SETTINGS_MODULE": "jiaokan.settings",
    }
    check = [*JIAOKAN, "check", "--deploy", "--fail-level=WARNING"]
    checked = subprocess.run(check, env=env, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="asks the GNU OpenMP library")
def test_a_waiting_thread_of_torch_leaves_its_core_to_other_workers(tmp_path):
    env = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    env |= {"JIAOKAN_HOME": str(tmp_path), "OMP_DISPLAY_ENV": "verbose"}
    command = [sys.executable, "-m", "jiaokan", "shell", "-c", "import torch"]
    said = subprocess.run(command, env=env, capture_output=True, text=True, check=True).stderr
    assert set(re.findall(r"GOMP_SPINCOUNT = '(\d+)'", said)) == {"0"}
