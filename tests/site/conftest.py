import pytest

from tests.site import tour
from tests.tiny_bert import tiny_bert


@pytest.fixture
def full_site(settings, tmp_path, staff_client):
    settings.JIAOKAN_ENCODERS = [tiny_bert(tmp_path / "bert", "新治暦歴官至", layers=1, width=8)]
    tour.fill(staff_client)
