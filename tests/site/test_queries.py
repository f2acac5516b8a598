"""A list costs the same number of queries, however long it is."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from jobs.reporter import Reporter
from tests.site import tour
from variants.starter import load as collate_all

PAGES = """
    / /works/ /profiles/ /inscriptions/ /glyphs/ /jobs/ /dictionaries/ /parallels/reuse/ /restore/
    /restore/models/ /tagging/treebanks/ /tagging/models/ /characters/彊/ /search/?q=君子曰
"""


def queries(client, address):
    client.get(address)  # This one fills the caches.
    with CaptureQueriesContext(connection) as made:
        assert client.get(address).status_code in (200, 405)
    return len(made)


def test_lists_use_a_fixed_number_of_queries(full_site, staff_client):
    api_lists = [address for name, address in tour.api_addresses().items() if name.endswith("-list")]
    before = {address: queries(staff_client, address) for address in [*PAGES.split(), *api_lists]}
    tour.add_work("copy")
    staff_client.post("/api/v1/reuse-maps/", {"work": "quotation", "target": "copy"})
    staff_client.post("/api/v1/restorations/", {"text": tour.DAMAGED})
    staff_client.post("/api/v1/restorers/", {"preset": "counts", "name": "second"})
    collate_all(Reporter())
    tour.work_off()
    assert {address: queries(staff_client, address) for address in before} == before
    # Fewer than the rows of the lists that did not grow here.
    assert max(before.values()) < 25
