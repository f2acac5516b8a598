from dataclasses import replace

import numpy as np
import pytest
from django.core.management import CommandError

from corpus.citing.engine.divisions import Contents
from corpus.citing.engine.names import romanised
from corpus.citing.engine.styles import Cited, bibtex, ris
from corpus.citing.services.citing import Passage
from corpus.collation.services.storing import bring_up_to_date
from corpus.editions.engine.plain import read_plain
from corpus.editions.models import Edition
from corpus.engine.text import Landmarks, outline_label
from corpus.reading.services.places import sections_at
from restoration.inscriptions.models import Inscription
from tests.corpus.citing.test_sections import BUGOU, PRINT, QUANXUE, XIUSHEN

MENCIUS = {
    "梁惠王上": ["孟子見梁惠王王曰叟不遠千里而來", "王立於沼上顧鴻鴈麋鹿曰賢者亦樂此乎"],
    "梁惠王下": ["莊暴見孟子曰暴見於王王語暴以好樂"],
    "公孫丑上": ["夫子當路於齊管仲晏子之功可復許乎", "夫子加齊之卿相得行道焉雖由此霸王不異矣"],
    "公孫丑下": ["天時不如地利地利不如人和"],
}


def landmarks(labels):
    return Landmarks(np.array(list(labels), np.int32), list(labels.values()))


def numbered(books):
    graphs, outline, passages = "", {}, {}
    for book, (name, texts) in enumerate(books.items(), 1):
        outline[len(graphs)] = outline_label(2, str(book), name)
        for number, text in enumerate(texts, 1):
            passages[len(graphs)] = f"{book}.{number}"
            graphs += text
    return replace(read_plain(graphs), outline=landmarks(outline), passages=landmarks(passages))


@pytest.fixture
def classics(make_edition):
    make_edition(numbered(MENCIUS), work="M", title="孟子(正文)")
    paged = replace(read_plain(PRINT), pages=landmarks({0: "001-1a", 20: "001-1b", 60: "001-2a"}))
    make_edition(paged, work="KR3a0002", witness="WYG", title="荀子", author="荀況", dynasty="周")
    return make_edition(BUGOU + QUANXUE, work="KR3a0002", witness="寫本")


def go(client, typed):
    return client.get("/go/", {"q": typed})


def test_a_passage_is_found_however_it_is_cited(classics, command):
    ways = """孟子 2A2|孟子2a.2|孟子 3.2|孟子３．２|Mencius 2A:2|孟子 2A/2|Mèngzǐ 02A02
        |《孟子·公孫丑上》2|孟子 公孙丑上 3.2
        |M 3:2|\ufeff孟子\u30002A2\u200b|The Mencius, 2A2.|Mengzi Gongsun Chou shang 2|孟子·公孫丑上·第二章"""
    for way in ways.split("|"):
        found = command("locate", way)
        assert (found["work"], found["text"]) == ("M", MENCIUS["公孫丑上"][1]), way
    assert found["citation"].startswith("《孟子》公孫丑上 2A2, A, ")
    assert command("locate", "孟子 1.1-2")["text"] == "".join(MENCIUS["梁惠王上"])


def test_a_section_is_found_by_its_name_or_number(classics, command):
    for way in [
        "荀子·脩身",
        "荀子修身",
        "荀子・修身篇",
        "荀子 脩身篇第二",
        "荀子 2",
        "荀子第二篇",
        "Xunzi xiushen",
        "Hsün-tzu ch. 2",
    ]:
        assert command("locate", way)["text"] == XIUSHEN, way


def test_a_page_is_found_by_its_mark(classics, command):
    for way in (
        "KR3a0002_WYG_001-1b",
        "<pb:KR3a0002_WYG_001-1b>",
        "荀子 卷一 1b",
        "Xunzi 1.1b",
        "荀子 1-1b 文淵閣四庫全書本",
    ):
        found = command("locate", way)
        assert (found["witness"], found["start"], found["end"]) == ("WYG", 20, 60), way
    with pytest.raises(CommandError, match="no witness named SBCK"):
        command("locate", "KR3a0002_SBCK_001-1b")


def test_a_witness_without_titles_is_lent_them(classics, command, client):
    assert "Collate KR3a0002 first" in go(client, "荀子 1 寫本").text
    found = command("locate", "荀子 1", "--witness", "寫本")
    assert (found["text"], found["lent_by"]) == (QUANXUE, "WYG")
    assert "勸學 (as divided in WYG)" in found["citation"]
    assert [other["witness"] for other in command("locate", "荀子 3")["other_witnesses"]] == ["寫本"]
    assert "Lent by WYG" in client.get("/contents/KR3a0002/寫本/").text
    assert "Lent by" not in client.get("/contents/KR3a0002/WYG/").text
    with pytest.raises(CommandError, match="is not in 寫本"):
        command("locate", "荀子·脩身 寫本")


def test_sections_follow_a_new_revision(classics, make_edition, django_assert_max_num_queries):
    bring_up_to_date(classics.work)
    places = [(classics.pk, 0), (Edition.objects.get(work="M").pk, 16)]
    assert sections_at(places) == ["不苟", "梁惠王上 1A2"]
    with django_assert_max_num_queries(2):
        sections_at(places)
    make_edition(XIUSHEN + BUGOU, work="KR3a0002", witness="寫本")
    assert sections_at(places)[0] == ""
    bring_up_to_date(classics.work)
    assert sections_at(places)[0] == "脩身"


def test_the_box_opens_a_passage_a_work_or_a_search(classics, client):
    assert go(client, "孟子 1A2").url == "/works/M/A/?at=15&to=32#here"
    assert go(client, "Mencius").url == "/works/M/"
    for phrase in ("孟子曰", "孟子 見梁惠王", "“孟子”", "學而時習之", "詩", "天?不如"):
        assert go(client, phrase).url.startswith("/search/?q="), phrase
    missing = go(client, "孟子 9.9")
    assert missing.status_code == 404
    assert "9.9 was not found in" in missing.text
    assert "at most 400" in go(client, "之" * 401).text
    assert "<script>" not in go(client, "<script>1").text


def test_an_ambiguous_title_offers_its_works(make_edition, client, command):
    make_edition(PRINT, work="L1", title="老子")
    make_edition(QUANXUE, work="L2", title="道德真經")
    offered = go(client, "道德经").text
    assert 'href="/works/L1/"' in offered and 'href="/works/L2/"' in offered
    with pytest.raises(CommandError, match="L1 老子; L2 道德真經"):
        command("locate", "Tao Te Ching")
    assert command("locate", "道德經·脩身")["work"] == "L1"


def test_the_catalogues_slips_hide_no_work(make_edition, client):
    make_edition(QUANXUE, work="K", title="果學紀聞")
    make_edition(f"容齋隨筆卷一\n{QUANXUE}", work="R", title="客齋隨筆")
    make_edition(QUANXUE, work="Z", title="周易要義")
    for typed, work in {
        "困學紀聞": "K",
        "困学纪闻": "K",
        "Kunxue jiwen": "K",
        "容齋隨筆": "R",
        "Rongzhai suibi": "R",
    }.items():
        assert go(client, typed).url == f"/works/{work}/"
        assert [one.id for one in client.get("/works/", {"q": typed}).context["page"]] == [work]
    # Another book with a like title is only offered.
    assert "the most like it" in go(client, "周易正義").text


def test_a_private_work_is_found_by_its_owner_alone(make_edition, editor, editor_client, client):
    make_edition(PRINT, work="P", title="荀子", by=editor)
    for address in (
        "/go/?q=荀子 1",
        "/go/?q=P 1",
        "/api/v1/locate/?q=荀子 1",
        "/contents/P/A/",
        "/cite/P/A/",
    ):
        assert editor_client.get(address, follow=True).status_code == 200, address
        refused = client.get(address)
        assert refused.status_code in (400, 404) and "/works/P/" not in refused.text, address


def test_an_inscription_is_found_by_its_number(db, client, command):
    Inscription.objects.create(slug="dyd", catalogue="集成", number="2837", name="大盂鼎", text="唯九月")
    for way in ("集成 2837", "《集成》02837", "Jicheng 2837", "殷周金文集成 5.2837"):
        assert command("locate", way)["text"] == "唯九月"
    assert go(client, "集成2837").url == Inscription.objects.get().get_absolute_url()
    assert "is not among the inscriptions" in go(client, "集成 283").text


def test_a_citation_comes_in_four_styles(classics, client):
    found = client.get("/api/v1/locate/", {"q": "荀子·勸學"}).json()
    url = "http://testserver/works/KR3a0002/WYG/?at=5&to=30#here"
    assert found["styles"]["chinese"] == f"〔周〕荀況：《荀子·勸學》，文淵閣四庫全書本，卷1，頁1a–1b。 {url}"
    assert found["styles"]["western"] == (
        "Xun Kuang 荀況, Xunzi 荀子, “Quanxue” 勸學, Wenyuange Siku quanshu 文淵閣四庫全書 ed., juan 1, "
        f"pp. 1a–1b. {url}"
    )
    assert "  pages = {1a--1b},\n" in found["styles"]["bibtex"]
    for name in ("bibtex", "ris"):
        saved = client.get("/cite/KR3a0002/WYG/", {"at": 5, "to": 30, "format": name})
        assert saved.text == found["styles"][name]
    assert client.get("/cite/KR3a0002/WYG/?at=9999").status_code == 400


def test_a_title_stays_text_in_bibtex_and_ris():
    title = "a}\\input{x} 5%\nER  - "
    cited = Cited("W", title, "", "", "A", "A", 1, "", "", "", "", "", "1–2", "", False, "")
    assert (
        r"title = {a\textbraceright{}\textbackslash{}input\textbraceleft{}x\textbraceright{} 5\% ER -}"
        in bibtex(cited)
    )
    assert [line[:2] for line in ris(cited).splitlines()] == ["TY", "TI", "ET", "LA", "N1", "ER"]


def test_a_works_page_lists_its_contents(classics, client):
    page = client.get("/works/M/").text
    assert "公孫丑上" in page and 'href="/works/M/A/?at=15&amp;to=32#here"' in page


def test_one_graph_is_not_cited_as_a_range(make_edition):
    passage = Passage(make_edition(QUANXUE), Contents([]), 7, 8)
    styles = passage.in_styles("")
    assert passage.line.endswith("graph 8.")
    assert (styles["chinese"][-4:], styles["western"][-8:]) == ("第8字。", "graph 8.")


def test_the_half_of_a_book_is_a_word_of_its_own():
    assert romanised("公孫丑上") == "Gongsun chou shang"
