"""Segments are added, merged and replaced while readers go on reading."""

import json
from pathlib import Path

import pytest

from corpus.editions.engine.plain import read_plain
from corpus.engine.graphs import encode
from corpus.search.engine import store as stores
from corpus.search.engine.store import Store
from tests.corpus.search.indexes import fill

LONG, SHORT = read_plain("學而時習之" * 20), read_plain("學不可以已")


def count(index, phrase="學"):
    return len(index.find({"editions": [encode(graph) for graph in phrase]}))


def folders(index):
    return [segment.folder for segment in index.segments]


def test_a_small_import_leaves_a_large_segment_alone(tmp_path):
    before = fill(Store(tmp_path), {1: LONG})
    after = fill(Store(tmp_path), {1: LONG, 2: SHORT})
    assert folders(after)[:-1] == folders(before)
    assert (count(before), count(after)) == (20, 21)


def test_many_imports_make_few_segments(tmp_path):
    for last in range(1, 34):
        index = fill(Store(tmp_path), dict.fromkeys(range(last), SHORT))
        assert count(index) == last
        assert len(index.segments) <= last.bit_length()


def test_a_replaced_or_deleted_text_leaves_the_index(tmp_path):
    store = Store(tmp_path)
    fill(store, {1: LONG, 2: SHORT})
    assert count(fill(store, {1: SHORT, 2: SHORT})) == 2
    assert count(fill(store, {2: SHORT})) == 1
    assert count(fill(store, {})) == 0


def test_a_revision_leaves_a_large_segment_alone_until_too_many_hold_one(tmp_path, monkeypatch):
    store = Store(tmp_path, segment_graphs=240)
    [before] = folders(fill(store, {1: LONG, 2: SHORT}))
    revised = {1: LONG, 2: read_plain("學不可以己")}
    assert folders(fill(store, revised))[0] == before and count(store.open(), "以己") == 1
    # Going back finds the earlier revision where it was.
    assert folders(fill(store, {1: LONG, 2: SHORT})) == [before]
    monkeypatch.setattr(stores, "MOST_SUPERSEDED", 0)
    assert folders(fill(store, revised, hasty=True))[0] == before
    assert count(fill(store, revised), "以已") == 0


def test_a_hasty_update_leaves_long_merges_and_removals_to_the_next(tmp_path):
    store, texts = Store(tmp_path, segment_graphs=240), {}
    for key in range(32):
        texts[key], loaded = SHORT, []
        index = fill(store, texts, loaded.extend, hasty=True)
        assert count(index) == len(texts) and key in loaded and len(loaded) <= 3
    assert len(index.segments) > 10 and len(fill(store, texts).segments) == 1
    del texts[0]
    assert [count(fill(store, texts, hasty=hasty)) for hasty in (True, False)] == [32, 31]


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="Only Linux lists a process's open files")
def test_a_segment_holds_one_file_open(tmp_path):
    fill(store := Store(tmp_path, segment_graphs=5), dict.fromkeys(range(3), SHORT))
    held = [path for path in Path("/proc/self/fd").iterdir() if path.resolve().is_relative_to(tmp_path)]
    assert len(held) == len(store.open().segments) == 3


def test_another_reader_sees_the_old_index_until_all_the_new_one_is_ready(tmp_path):
    writer, reader, seen = Store(tmp_path, segment_graphs=5), Store(tmp_path), []
    fill(writer, {1: SHORT})
    held = reader.open()
    fill(writer, dict.fromkeys([1, 2, 3], SHORT), rebuild=True, loading=lambda _: seen.append(reader.open()))
    assert [count(index) for index in [*seen, reader.open(), held]] == [1, 1, 1, 3, 1]


def test_an_interrupted_update_changes_nothing(tmp_path):
    def interrupt(keys):
        if 3 in keys:
            raise KeyboardInterrupt

    store = Store(tmp_path, segment_graphs=5)
    before = fill(store, {1: SHORT})
    with pytest.raises(KeyboardInterrupt):
        fill(store, dict.fromkeys([1, 2, 3], SHORT), loading=interrupt)
    assert list(tmp_path.glob("segment-*")) == folders(before) == folders(Store(tmp_path).open())


def test_a_replaced_segment_is_deleted_after_its_grace(tmp_path, monkeypatch):
    store = Store(tmp_path)
    [old] = folders(fill(store, {1: SHORT}))
    fill(store, {1: LONG})
    fill(store, {1: LONG})
    assert old.exists()
    monkeypatch.setattr(stores, "GRACE_SECONDS", -1)
    assert folders(fill(store, {1: LONG})) == list(tmp_path.glob("segment-*"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("manifest.json", ""),
        ("manifest.json", "{}"),
        ("manifest.json", "[]"),
        ("manifest.json", json.dumps({"format": 0, "segments": ["x"]})),
        ("segment-*/arrays.npy", ""),
        ("segment-*/about.json", json.dumps({"format": 0})),
    ],
)
def test_damaged_or_outdated_files_are_written_again(tmp_path, name, content):
    fill(Store(tmp_path), {1: LONG})
    next(tmp_path.glob(name)).write_text(content)
    assert Store(tmp_path).open().entries == []
    assert count(fill(Store(tmp_path), {1: LONG})) == 20


def test_what_overflows_a_segment_is_shared_evenly(tmp_path):
    wanted = {("editions", key, ""): 10 for key in range(13)}
    assert [len(batch) for batch in Store(tmp_path, segment_graphs=120).plan(wanted)] == [7, 6]
