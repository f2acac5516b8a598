"""A process reads again only the works that have changed, however they were changed."""

import pytest
from django.db import connection, transaction

from common.commands import migrate_if_needed
from corpus.editions.models import Work
from corpus.history import stamps
from corpus.history.stamps import Mirror, among


@pytest.fixture
def asked():
    return []


@pytest.fixture
def titles(db, asked):
    @Mirror
    def titles(changed):
        asked.append(changed)
        return dict(Work.objects.filter(among("pk", changed)).values_list("pk", "title"))

    Work.objects.bulk_create(Work(id=name, title="論語") for name in "ABC")
    assert titles() == dict.fromkeys("ABC", "論語") and asked.pop() is None
    return titles


def test_only_what_was_written_is_read_again(titles, asked):
    assert titles() is titles() and not asked
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE {Work._meta.db_table} SET title = '孟子' WHERE id = 'A'")
    Work.objects.filter(pk="B").delete()
    assert (titles(), asked) == ({"A": "孟子", "C": "論語"}, [{"A", "B"}])


def test_a_write_that_changes_nothing_here_leaves_the_same_object(titles, asked):
    before = titles()
    Work.objects.filter(pk="A").update(author="孔子")
    assert titles() is before and asked == [{"A"}]


def test_what_was_rolled_back_is_forgotten(titles):
    with transaction.atomic():
        Work.objects.create(id="D", title="荀子")
        assert "D" in titles()
        transaction.set_rollback(True)
    assert "D" not in titles()


def test_after_many_changes_all_is_read(titles, asked, monkeypatch):
    monkeypatch.setattr(stamps, "MOST_NAMED", 1)
    Work.objects.exclude(pk="C").delete()
    assert (titles(), asked) == ({"C": "論語"}, [None])


def test_changes_are_still_noticed_after_a_migration_was_cut_short(titles):
    stamps.drop_triggers("default", plan=["a migration"])
    migrate_if_needed()
    Work.objects.filter(pk="A").update(title="孟子")
    assert titles()["A"] == "孟子"
