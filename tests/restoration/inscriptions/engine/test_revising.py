import pytest
from hypothesis import given
from hypothesis import strategies as st

from restoration.inscriptions.engine.revising import Particulars, compared, differences, followed, merged

texts = st.lists(st.sampled_from([*"王作寶鼎□，", "{月豊}", "隹(唯)"]), max_size=12).map(
    lambda it: "永" + "".join(it)
)


@pytest.mark.parametrize(
    ("ours", "theirs", "result", "clashed"),
    [
        ("伯乍寶鼎，永寶用", "伯作寶鼎，永保用", "伯乍寶鼎，永保用", False),
        ("伯乍寶鼎，永寶用", "伯乍寶鼎，永保用", "伯乍寶鼎，永保用", False),
        ("伯作寶簋，永寶用", "叔作寶盤，永寶用", "叔作寶簋，永寶用", True),
        ("伯作寶尊鼎，永寶用", "伯作寶旅鼎，永寶用", "伯作寶尊鼎，永寶用", True),
        ("伯作寶簋，永寶用", "伯作[寶鼎]，永寶用", "伯作寶簋，永寶用", True),
    ],
)
def test_merging(ours, theirs, result, clashed):
    sides = map(Particulars, ["伯作寶鼎，永寶用", ours, theirs])
    assert merged(*sides) == (Particulars(result), clashed)


@given(texts, texts)
def test_a_comparison_holds_both_texts_and_cuts_no_graph(old, new):
    pieces = list(compared(old, new))
    assert "".join(stayed + went for stayed, went, _ in pieces) == old
    assert "".join(stayed + came for stayed, _, came in pieces) == new
    assert all(part.count("{") == part.count("}") for piece in pieces for part in piece)


@given(st.data())
def test_a_place_is_followed_to_the_same_graphs(data):
    old = [chr(0x4E00 + at) for at in range(12)]
    start = data.draw(st.integers(0, 8))
    left, right = (data.draw(st.lists(st.just("王"), max_size=2)) for _ in range(2))
    cut = data.draw(st.integers(0, min(start, 1)))
    new = left + old[cut:] + right
    first, last = followed(old, new, start, start + 3)
    assert new[first:last] == old[start : start + 3]


@given(texts, texts, st.integers(0, 12), st.integers(1, 5))
def test_any_place_is_followed_to_somewhere_in_the_text(old, new, start, length):
    first, last = followed(old, new, min(start, len(old)), min(start + length, len(old)))
    assert 0 <= first <= last <= len(new)


def test_the_log_quotes_only_wording_that_a_revision_has():
    old, new = Particulars("伯作寶鼎其萬年子孫永寶用享"), Particulars("叔作寶鼎其萬年子=孫=永寶用享")
    assert differences(old, new) == [("伯作寶鼎", "叔作寶鼎"), ("萬年子孫永寶用", "萬年子=孫=永寶用")]
