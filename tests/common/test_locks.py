import pytest
from filelock import FileLock

from common.errors import Cancelled
from common.locks import committing_import
from common.reporter import Reporter


class Impatient(Reporter):
    def progress(self, done, total, stage=""):
        raise Cancelled


def test_an_import_waits_for_another_and_can_be_cancelled_meanwhile(db, home):
    with FileLock(home / "imports.lock"), pytest.raises(Cancelled), committing_import(Impatient()):
        pytest.fail("Two imports were storing at once.")
    assert FileLock(home / "imports.lock").acquire(blocking=False)
