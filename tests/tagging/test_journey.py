from pathlib import Path

from playwright.sync_api import expect

from jobs.models import Job
from tests.browser import serious_findings

LAID_OVER = "words => words.map((word) => `${word.textContent}/${word.dataset.tag}`).join(' ')"


def test_from_the_reader_to_a_download_and_the_treebank(page, tagger, make_edition):
    edition = make_edition("子貢問君(夫子之道)子，為政以德。")
    page.goto(edition.get_absolute_url())
    passage, words = page.locator("[data-passage]"), page.locator("[data-passage] .word")
    before = passage.inner_html()
    page.get_by_role("switch", name="Words and tags").check()
    expect(words).to_have_count(11)
    assert words.evaluate_all(LAID_OVER) == (
        "子貢/PROPN 問/VERB 君/NOUN 夫子/NOUN 之/SCONJ 道/NOUN 子/  為/VERB 政/NOUN 以/ADP 德/NOUN"
    )
    assert not Job.objects.filter(kind="tag").exists()
    page.reload()
    expect(words).to_have_count(11)
    page.get_by_role("switch").uncheck()
    assert passage.inner_html() == before

    passage.select_text()
    page.get_by_role("link", name="Tag", exact=True).click()
    page.get_by_role("button", name="Tag", exact=True).click()
    expect(page.locator(".tag-legend")).to_contain_text("proper name")
    assert serious_findings(page) == []
    with page.expect_download() as download:
        page.get_by_role("link", name="Download word/TAG").click()
    assert "為/VERB 政/NOUN 以/ADP 德/NOUN" in Path(download.value.path()).read_text()
    page.locator(".tagged").get_by_role("link", name="為").click()
    expect(page.get_by_role("heading", name="Occurrences: 4")).to_be_visible()
    assert serious_findings(page) == []
