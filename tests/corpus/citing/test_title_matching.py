import random

from corpus.citing.engine.names import syllables_of
from corpus.citing.engine.titles import Match, Title

GRAPHS = "論語輪輿集說文選呂氏春秋安阿子"


def test_a_books_name_in_latin_letters_does_not_stand_for_its_homophones():
    assert Title("論語").match("W", "論輿") is None
    assert Title("Lun Yü").match("W", "論語") is Match.TITLE
    assert Title("Analects").match("W", "論語") is Match.COMMON_TITLE


def test_passing_over_titles_loses_no_match():
    chance, found = random.Random(0), set()
    titles = ["".join(chance.choices(GRAPHS, k=chance.randint(1, 6))) for _ in range(60)]
    for title in titles:
        part, slipped = title[chance.randint(0, 1) :][:3], list(title)
        slipped[chance.choice([0, -1])] = "馬"
        for typed in (title, part, "".join(slipped)):
            for spelt in (typed, " ".join(syllables_of(typed))):
                quick, thorough = Title(spelt), Title(spelt)
                thorough._has_any_of = lambda signs: True
                matches = [quick.match("W", one) for one in titles]
                assert matches == [thorough.match("W", one) for one in titles], spelt
                found.update(matches)
    assert found >= {Match.TITLE, Match.PART, Match.NEAR, None}
