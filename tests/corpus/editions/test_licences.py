import pytest

from corpus.editions.engine.licences import CBETA_LICENCE, KANRIPO_LICENCE
from corpus.editions.models import Edition


@pytest.mark.parametrize(
    ("work", "witness", "stated", "is_free"),
    [
        ("KR3a0002", "WYG", "", True),
        ("KR3a0002", "master", "", True),
        ("KR6r0137", "SBCK", KANRIPO_LICENCE, True),
        ("KR6r0137", "T@SONG", KANRIPO_LICENCE, False),
        ("KR6r0137", "CBETA", "", False),
        ("KR6r0137", "master", "", False),
        ("KR6r0137", "TKD", CBETA_LICENCE, False),
    ],
)
def test_a_text_from_cbeta_is_never_offered_as_free(work, witness, stated, is_free):
    edition = Edition(work_id=work, witness=witness, is_kanripo=True, report={"licence": stated})
    for terms in (edition.licence, edition.credit):
        assert ("CC BY-SA" in terms, "commercial" in terms) == (is_free, not is_free)


def test_an_export_states_each_witnesss_own_terms(make_edition, command, client):
    for witness in ("SBCK", "T"):
        make_edition("學而時習之", work="KR6r0137", witness=witness)
    Edition.objects.update(is_kanripo=True)
    command("collate", "KR6r0137")
    tei = b"".join(client.get("/api/v1/works/KR6r0137/table/tei/").streaming_content).decode()
    assert "CC BY-SA" in tei and "non-commercial" in tei
