import pytest

from jobs.kinds import KINDS, job_kind


@pytest.fixture
def kind(db):
    """Registers a function as the job kind "trial"."""
    yield lambda function, **options: job_kind("trial", "Trial", **options)(function)
    KINDS.pop("trial", None)
