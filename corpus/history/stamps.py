"""Which works have changed. The database itself stamps a work whenever a row about it is written.

So a process can keep what it has read of thousands of works, ask in one short query whether any of it is
out of date, and read only those works again.
"""

import threading
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from cachetools import LRUCache, cached
from django.db import connection, connections
from django.db.models import Model, Q

from corpus.history.models import Stamp

Value = TypeVar("Value")
Function = TypeVar("Function", bound=Callable[..., Any])
Changed = Collection[str] | None
"""Some works' IDs, or None for all."""

MOST_NAMED = 500
"""If more works have changed, all are read again."""
_STAMPS = Stamp._meta.db_table
_EVENTS = {"insert": "new", "update": "new", "delete": "old"}
_watched: dict[str, str] = {}

# Writers never wait for each other here: a stamp that another holds is left, and goes with the next write.
_POSTGRES = f"""
CREATE OR REPLACE FUNCTION stamp_works() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE works text[];
BEGIN
    EXECUTE 'SELECT array_agg(DISTINCT (' || TG_ARGV[0] || ')::text) FROM changed' INTO works;
    IF works IS NOT NULL THEN
        works := array_replace(works, NULL, '') || ''::text;
        DELETE FROM {_STAMPS} WHERE id IN
            (SELECT id FROM {_STAMPS} WHERE work = ANY(works) FOR UPDATE SKIP LOCKED);
        INSERT INTO {_STAMPS} (work, token) SELECT unnest(works), (random() * 2 ^ 62)::bigint;
    END IF;
    RETURN NULL;
END $$
"""


def watch(model: type[Model], work: str = "{row}.work_id") -> None:
    """For an app's `ready`. `work` is SQL for the ID of a row's work. Triggers are added by `migrate`."""
    _watched[model._meta.db_table] = work


def _triggers(vendor: str, table: str) -> Iterator[str]:
    for event, row in _EVENTS.items():
        trigger = f"stamp_{table}_{event} AFTER {event} ON {table}"
        if vendor == "sqlite":
            work = f"coalesce({_watched[table].format(row=row)}, '')"
            yield f"""CREATE TRIGGER IF NOT EXISTS {trigger} BEGIN
                DELETE FROM {_STAMPS} WHERE work IN ({work}, '');
                INSERT INTO {_STAMPS} (work, token) VALUES ({work}, random()), ('', random());
            END"""
        else:
            work = _watched[table].format(row="changed")
            yield f"""CREATE OR REPLACE TRIGGER {trigger} REFERENCING {row} TABLE AS changed
                FOR EACH STATEMENT EXECUTE FUNCTION stamp_works($work${work}$work$)"""


def add_triggers(using: str, **signal: Any) -> None:
    database = connections[using]
    if not {_STAMPS, *_watched} <= set(database.introspection.table_names()):
        return
    with database.cursor() as cursor:
        if database.vendor != "sqlite":
            cursor.execute(_POSTGRES)
        for table in _watched:
            for statement in _triggers(database.vendor, table):
                cursor.execute(statement)


def drop_triggers(using: str, plan: Collection[object] = (), **signal: Any) -> None:
    """SQLite alters a table by making another, which it refuses to do while a trigger names the first."""
    if plan and connections[using].vendor == "sqlite":
        with connections[using].cursor() as cursor:
            for table in _watched:
                for event in _EVENTS:
                    cursor.execute(f"DROP TRIGGER IF EXISTS stamp_{table}_{event}")


def restore_triggers(using: str, **signal: Any) -> None:
    """A migration that was cut short has left SQLite without them."""
    if connections[using].vendor == "sqlite":
        add_triggers(using)


def version() -> frozenset[int]:
    """Changes with any watched row."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT token FROM {_STAMPS} WHERE work = ''")
        return frozenset(token for (token,) in cursor.fetchall())


def until_changed(size: int, key: Callable[..., Hashable]) -> Callable[[Function], Function]:
    """Keeps so many results of a function that reads only watched tables, and what its `key` names."""
    return cached(LRUCache(size), key=lambda *given: (version(), key(*given)), lock=threading.Lock())  # type: ignore[return-value]


def among(field: str, works: Changed) -> Q:
    return Q() if works is None else Q(**{f"{field}__in": works})


_State = tuple[frozenset[int], frozenset[tuple[str, int]]]
_latest: _State | None = None


def _state(wanted: frozenset[int]) -> _State:
    """A version and its stamps, which all mirrors share."""
    global _latest
    if (state := _latest) is None or state[0] != wanted:
        stamps = frozenset(Stamp.objects.values_list("work", "token"))
        state = _latest = frozenset(token for work, token in stamps if not work), stamps
    return state


class Mirror(Generic[Value]):
    """What `read` gives for each work. It may read only watched tables."""

    def __init__(self, read: Callable[[Changed], Mapping[str, Value]]) -> None:
        self._read, self._lock = read, threading.Lock()
        self._state: _State | None = None
        self._values: Mapping[str, Value] = {}

    def __call__(self) -> Mapping[str, Value]:
        """The same object for as long as nothing in it changes, and so is each of its values."""
        with self._lock:
            now, known = version(), self._values
            if self._state and self._state[0] == now:
                return known
            # The stamps are read first, so that a write during the reading shows next time.
            state, changed = _state(now), None
            if self._state:
                changed = {work for work, _ in state[1] ^ self._state[1] if work}
                changed = changed if len(changed) <= MOST_NAMED else None
            fresh = self._read(changed)
            gone = (known.keys() if changed is None else known.keys() & changed) - fresh.keys()
            other = {
                work: value for work, value in fresh.items() if work not in known or known[work] != value
            }
            if gone or other:
                self._values = {work: value for work, value in known.items() if work not in gone} | other
            self._state = state
            return self._values
