import re
from html import unescape
from importlib import import_module

import pytest
from django.apps import apps
from django.utils.html import strip_tags

from corpus.history.models import Decision
from jobs.models import Job
from restoration.inscriptions.engine.notation import read
from restoration.inscriptions.models import GlyphEdge, Inscription

NOTATION = "隹(唯)王永[寶?]用，大=(大夫)小子(合文)周公==□(寶)鼎(下缺)"
SHEET = f"""序號,集成,新收,器名,別名,時代,釋文
1,2837,,,,西周早期,唯九月，王在宗周，盂用對王休，用作祖南公寶鼎。
2,,101,鸞伯鼎,䜌伯鼎、鸞鼎,商末周初,隹（唯）九月，王才（在）成周，珷(武王)永寶用。
3,0605,,,,戰國 中山,伯姜作尊鬲，其萬年子孫==永寶用。
4,606,,,,西周早期或中期,伯姜乍旅簋，其萬年子孫==永寳用。
5,607,,,,西周晚期,{NOTATION}
"""
BEST_KNOWN = """
    大盂鼎2837 毛公鼎2841 散氏盤10176 大克鼎2836 虢季子白盤10173 何尊6014 利簋4131 天亡簋4261 史牆盤10175
    小盂鼎2839 曶鼎2838 頌鼎2827 頌簋4332 頌壺9731 禹鼎2833 多友鼎2835 兮甲盤10174 班簋4341 宜侯夨簋4320
    令彝9901 麥方尊6015 保卣5415 禽簋4041 康侯簋4059 大保簋4140 邢侯簋4241 五祀衛鼎2832 九年衛鼎2831
    裘衛盉9456 永盂10322 宗周鐘260 㝬簋4317 不其簋4328 秦公簋4315 秦公鐘262 晉姜鼎2826 晉公盆10342
    中山王鼎2840 中山王方壺9735 鄂君啟節12110 商鞅方升10372 新郪虎符12108 杜虎符12109 欒書缶10008
    王孫遺者鐘261 吳王光鑑10298 陳侯因齊敦4649 小臣艅犀尊5990 盠駒尊6011 五年琱生簋4292
"""


@pytest.fixture
def vessels(command, table):
    command("import_glyph_net", table("隹 唯\n才 在\n乍 作\n", "Western_Zhou.edge"))
    return command("import_inscriptions", table(SHEET))


def found(client, query, **more):
    return [
        row["number"] for row in client.get("/api/v1/inscriptions/", {"q": query, **more}).json()["results"]
    ]


def test_a_vessel_is_found_by_any_name_or_number_in_either_script(vessels, client):
    queries = {
        "2837": ["大盂鼎", "盂鼎", "Da Yu ding", "集成 02837", "JC 2837", "集成 2837 大盂鼎"],
        "101": ["新收 101", "新收101", "NA0101", "Xinshou 101", "101", "鸾伯鼎", "鸞鼎", "luanbo ding"],
        "605": ["伯姜鬲"],
    }
    for number, names in queries.items():
        for name in names:
            assert found(client, name) == [number], name
            if not name.isdecimal():
                assert client.get("/go/", {"q": name}).url.endswith(f"{number}/"), name
    assert found(client, "集成 101") == found(client, "283") == []


@pytest.mark.parametrize(
    ("query", "layer", "numbers"),
    [
        ("隹（唯）九月，王才（在）宗周", "", "2837"),
        ("隹九月王才宗周", "", "2837"),
        ("唯九月王才成周", "", "101"),
        ("隹九月", "", "101 2837"),
        ("隹九月", "cast", "101"),
        ("隹九月", "read", ""),
        ("唯九月", "cast", "2837"),
        ("唯九月", "read", "101 2837"),
        ("周武王永", "", "101"),
        ("用大夫", "", "607"),
        ("公寶鼎", "read", "607 2837"),
        ("子子孫孫", "", "605 606"),
        ("子孫子孫", "", "605 606"),
        ("永寶(用", "", "101 605 606 607"),
        ("伯姜?旅", "", "606"),
        ("伯姜……子孫永", "", "605 606"),
        ("鼎□", "", ""),
    ],
)
def test_wording_is_found_as_cast_or_as_read(vessels, client, query, layer, numbers):
    assert sorted(found(client, query, layer=layer), key=int) == numbers.split()
    rows = client.get("/inscriptions/", {"q": query, "layer": layer}).context["rows"]
    assert sum(any(sign["marked"] for sign in row["excerpt"]["signs"]) for row in rows) == len(
        numbers.split()
    )


def test_the_search_of_the_whole_site_takes_a_graph_with_its_reading(vessels, command):
    assert [hit["work"] for hit in command("search", "隹（唯）九月，王才（在）宗周")["hits"]] == ["2837"]


def test_what_is_found_only_through_the_net_comes_last_and_says_so(vessels, client):
    assert found(client, "伯姜乍") == ["606", "605"]
    assert client.get("/inscriptions/?q=伯姜乍").text.count("through the glyph net") == 1


def test_the_command_says_where_a_name_came_from(vessels, command):
    [it] = command("inscriptions", "大盂鼎")
    assert (it["label"], it["name"], it["origins"]["name"]) == ("集成 2837", "大盂鼎", "model-labelled")
    assert it["text"].startswith("唯九月")
    [it] = command("inscriptions", "伯姜", "--type", "簋")
    assert (it["name"], it["derived_name"], it["origins"]["maker"]) == ("", "伯姜簋", "derived")


def test_a_page_shows_either_or_both_and_reads_back(vessels, client):
    def shown(show):
        page = client.get("/inscriptions/607/", {"show": show}).text
        return unescape(strip_tags(re.search(r"data-passage>(.*)</p>", page)[1]))

    assert read(shown("")) == read(NOTATION)
    it = client.get("/api/v1/inscriptions/607/").json()
    assert shown("cast") == it["as_cast"] == "隹王永[寶(?)]用，大(合文)小子(合文)周公==□鼎……"
    assert shown("read") == it["as_read"] == "唯王永[寶(?)]用，大夫小子周公周公[寶]鼎……"
    assert (it["lost"], it["losses"]) == (1, 1)


def test_copies_lead_to_each_other(vessels, client):
    assert [it["number"] for it in client.get("/api/v1/inscriptions/605/copies/").json()["results"]] == [
        "606"
    ]
    assert 'href="/inscriptions/605/"' in client.get("/inscriptions/606/").text
    rows = client.get("/inscriptions/").context["rows"]
    assert [(row["it"].number, row["copy_of"].number) for row in rows if row["copy_of"]] == [("606", "605")]


def test_dates_are_kept_as_written_and_reported(vessels, client):
    assert vessels["date_ranges"] == ["商末周初", "西周早期或中期"]
    assert (vessels["partly_read_dates"], vessels["unread_dates"]) == ({"戰國 中山": "中山"}, [])
    assert "from Yin (Shang), late, to Western Zhou, early" in client.get("/inscriptions/新收-101/").text
    assert "西周早期或中期" in client.get("/inscriptions/").text
    assert Inscription.objects.get(number="605").period == ""


def test_names_are_corrected_with_a_history(vessels, staff_client):
    form = staff_client.get("/inscriptions/605/").context["form"].initial
    said = {
        "name": "伯姜尊鬲",
        "vessel_type": "鼎",
        "other_numbers": "銘圖 2514",
        "why": "From the catalogue.",
    }
    staff_client.post("/inscriptions/605/", form | said)
    assert found(staff_client, "铭图2514") == found(staff_client, "伯姜尊鬲", type="鼎") == ["605"]
    assert "<ins>銘圖 2514</ins>" in staff_client.get("/inscriptions/605/history/").text
    staff_client.post("/inscriptions/605/history/", {"revision": 1, "why": "Mistaken."})
    assert found(staff_client, "铭图2514") == []


def test_a_new_date_is_shown_everywhere(vessels, staff_client):
    form = staff_client.get("/inscriptions/2837/").context["form"].initial
    staff_client.post(
        "/inscriptions/2837/", form | {"dynasty": "春秋", "period": "晚期", "why": "Its shape."}
    )
    for address in [
        "/inscriptions/2837/",
        "/inscriptions/?q=2837",
        "/api/v1/inscriptions/2837/",
        "/formulae/?q=王在宗周&variant=王在宗周",
    ]:
        page = re.sub(r"(?s)<form.*?</form>", "", staff_client.get(address).text)
        assert ("春秋" in page, "晚期" in page, "早期" in page) == (True, True, False), address


def test_a_sheet_of_names_describes_the_vessels_that_are_here(vessels, command, table, client):
    names = table("集成,器名,銘圖\n605,伯姜尊鬲,2514\n9999,無鼎,\n", "names.csv")
    report = command("import_inscriptions", names)
    assert (report["added"], report["revised"], report["not_described"]) == (0, ["605"], ["集成 9999"])
    assert found(client, "銘圖 2514") == ["605"]
    for again in (names, table(SHEET)):
        assert command("import_inscriptions", again)["updated"] == 0
    assert Inscription.objects.get(name="伯姜尊鬲").text.startswith("伯姜作尊鬲")


def test_the_download_reads_back_with_no_change(vessels, command, table, staff_client):
    said = {
        "date": "西周恭王",
        "dynasty": "西周",
        "period": "中期",
        "number": "6-7",
        "maker": "=伯",
        "why": "So.",
    }
    assert staff_client.post("/api/v1/inscriptions/607/correct/", said).status_code == 200

    def stored():
        return {(it.particulars, it.source) for it in Inscription.objects.all()}

    before = stored()
    download = table(b"".join(staff_client.get("/inscriptions/?format=csv").streaming_content), "site.csv")
    report = command("import_inscriptions", download)
    assert (report["unchanged"], stored()) == (5, before)
    Inscription.objects.all().delete()
    command("import_inscriptions", download)
    assert stored() == before


def test_each_count_of_a_cluster_is_that_of_its_list(loaded, client):
    for era, links in (("", 7), ("eastern-zhou", 4)):
        page = client.get("/glyphs/乍/", {"era": era}, follow=True)
        assert page.context["era"] == era
        counts = re.findall(r'<a href="(/inscriptions/\?[^"]+)">(\d+)</a>', page.text)
        assert len(counts) >= links - 1
        for address, count in counts:
            listed = client.get(unescape(address)).context["page"].paginator
            assert listed.count == int(count)
            assert not era or {it.dynasty for it in listed.object_list} <= {"春秋", "戰國"}


def test_the_list_of_clusters_keeps_to_its_era(loaded, client):
    def forms(**asked):
        return [it["forms"] for it in client.get("/api/v1/glyph-clusters/", asked).json()["results"]]

    assert (forms(q="惟"), forms(q="惟", era="shang"), forms(q="唯", era="shang")) == (
        [["惟", "隹"]],
        [],
        [["隹"]],
    )
    assert "惟" not in client.get("/glyphs/?era=shang").text


@pytest.mark.parametrize(
    ("variant", "anchor", "stored"),
    [("{月豊}", "禮", 1), ("ab", "禮", 0), ("隹唯", "唯", 0), ("隹", "□", 0), ("隹", "隹", 0), ("", "唯", 0)],
)
def test_the_admin_takes_only_an_edge_of_two_graphs(admin_client, variant, anchor, stored):
    admin_client.post("/admin/restoration/glyphedge/add/", {"variant": variant, "anchor": anchor})
    assert GlyphEdge.objects.count() == stored


def test_what_an_earlier_release_stored_is_read_again(vessels, client):
    migration = import_module("restoration.migrations.0005_read_again")
    Inscription.objects.update(spaced_names="", known_name="", spaced_words="")
    Inscription.objects.filter(number="605").update(period="中期")
    Inscription.objects.filter(number="607").update(lost=2)
    gaps = {"gaps": [{"length": 1}]}
    draft = Job.objects.create(kind="restore", params={"text": "王?若(曰?)"}, result=gaps)
    migration.read_again(apps, None)
    migration.keep_gaps_of_drafts(apps, None)
    assert found(client, "大盂鼎") == ["2837"]
    assert Inscription.objects.get(number="605").period == ""
    to_review = Decision.objects.filter(what__startswith="To review")
    assert sorted(to_review.values_list("subject", flat=True)) == ["inscription:605", "inscription:607"]
    assert Job.objects.get(pk=draft.pk).params["text"] == "王□若(曰?)"


def test_the_best_known_vessels_are_found_by_name(sources, command, client):
    command("import_inscriptions", sources / "bird/data/dating.csv")
    wanted = re.findall(r"(\S+?)(\d+)\s", BEST_KNOWN)
    assert len(wanted) == 50
    assert [(name, found(client, name)[0]) for name, _ in wanted] == wanted
    assert found(client, "隹（唯）九月，王才（在）宗周") == ["2837"]
    assert client.get("/api/v1/inscriptions/2827/").json()["name"] == ""
    assert [it["known_as"] for it in client.get("/api/v1/inscriptions/2827/copies/").json()["results"]] == [
        "頌簋",
        "頌壺",
    ]


def test_a_date_across_dynasties_is_found_and_counted_under_each(vessels, client):
    assert found(client, "", dynasty="殷") == found(client, "", era="shang") == ["101"]
    assert "101" in found(client, "", dynasty="西周") and found(client, "", dynasty="春秋") == []
    for era in ("", "western-zhou"):
        forms = client.get("/glyphs/唯/", {"era": era}).context["forms"]
        counts = [count for form in forms for count in form["counts"]]
        assert [count for count, _ in counts] == [
            client.get(url).context["page"].paginator.count for _, url in counts
        ]
