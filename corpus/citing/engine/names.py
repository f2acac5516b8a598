"""Whether what was typed is a title or a name: in either script, in variant graphs, or in pinyin."""

import re
import unicodedata
from functools import cache, lru_cache

from corpus.engine.variants.builtin import builtin_table

# Forms that titles use for each other, and that OpenCC does not pair. Model-written.
_ALSO_WRITTEN = """
    脩修 彊強强 愼慎 藁稿槀 臯皋 菴庵 谿溪 徴徵 鴈雁 眞真 遊游 祕秘 勾句
    呉吳 夲本 讃讚贊 叙敘敍 噐器 鑒鑑 弔吊 咏詠 詞辭
"""
# Readings that the old titles and surnames have, where today's commonest is another. Model-written.
_READINGS = {
    "傳": "zhuan",
    "說": "shuo",
    "説": "shuo",
    "曾": "zeng",
    "沈": "shen",
    "長": "chang",
    "單": "shan",
}
_PHRASES = {"樂府": "yue fu", "樂論": "yue lun", "樂記": "yue ji", "參寥": "can liao", "傳家": "chuan jia"}


@lru_cache(maxsize=20_000)
def _forms(graph: str) -> frozenset[str]:
    """Two steps, since 説 and 說 meet only in 说."""
    forms = {graph, *(form for group in _ALSO_WRITTEN.split() if graph in group for form in group)}
    for _ in range(2):
        forms |= {other for form in forms for other in builtin_table().variants_of(form)}
    return frozenset(forms)


def differences(typed: str, name: str) -> list[tuple[str, str]]:
    """The graphs that are not the same in any form. The two are of one length."""
    return [(a, b) for a, b in zip(typed, name, strict=True) if b not in _forms(a)]


def letters(typed: str) -> str:
    """Without case, tones, spaces or punctuation: Lǚshì chūnqiū is lushichunqiu."""
    plain = unicodedata.normalize("NFKD", typed.casefold())
    return "".join(sign for sign in plain if sign.isalnum())


def is_latin(typed: str) -> bool:
    return bool(re.fullmatch("[a-z]+", letters(typed)))


@cache
def _syllables(graph: str) -> frozenset[str]:
    # Imported here, as its tables take a while to load and most requests have no use for them.
    from pypinyin.constants import PINYIN_DICT

    readings = ",".join(PINYIN_DICT.get(ord(form[0]), "") for form in _forms(graph)).split(",")
    plain = {letters(reading) for reading in readings if reading}
    umlauts = {
        letters(reading).replace("u", "v")
        for reading in readings
        if "u\u0308" in unicodedata.normalize("NFD", reading)
    }
    return frozenset(plain | umlauts or [graph])


def sound_alike(a: str, b: str) -> bool:
    return bool(_syllables(a) & _syllables(b))


def _spelt(typed: str, name: str, slips: int = 0) -> set[int]:
    """How many of the name's first graphs these letters can spell, with so many wrong syllables."""
    reached, counts = {(0, slips)}, set()
    for count, graph in enumerate(name, 1):
        onward = {
            (at + len(syllable), left)
            for at, left in reached
            for syllable in _syllables(graph)
            if typed.startswith(syllable, at)
        }
        reached = onward | {(at + size, left - 1) for at, left in reached if left for size in range(1, 7)}
        if not reached:
            break
        if any(at == len(typed) for at, _ in reached):
            counts.add(count)
    return counts


class Typed:
    """A name as someone typed it."""

    def __init__(self, typed: str) -> None:
        self.key = letters(typed)
        self.is_latin = is_latin(typed)

    @property
    def forms(self) -> set[str]:
        """Of all its graphs."""
        return {form for graph in self.key for form in _forms(graph)}

    def could_bound(self, graph: str) -> bool:
        """Whether these letters begin or end with the graph's sound, as they must to spell a name."""
        return any(self.key.startswith(one) or self.key.endswith(one) for one in _syllables(graph))

    def is_(self, name: str) -> bool:
        name = _key(name)
        if self.is_latin and not name.isascii():
            return len(name) in _spelt(self.key, name)
        return len(name) == len(self.key) > 0 and not differences(self.key, name)

    def is_in(self, name: str) -> bool:
        name, size = _key(name), len(self.key)
        if self.is_latin and name.isascii():
            return size > 3 and self.key in name
        if self.is_latin:
            return any(max(_spelt(self.key, name[at:]), default=0) > 1 for at in range(len(name) - 1))
        starts = (at for at in range(len(name) - size + 1) if size and name[at] in _forms(self.key[0]))
        return any(not differences(self.key, name[at : at + size]) for at in starts)

    def is_near(self, name: str) -> bool:
        """All but one graph of three or more are the same."""
        name = _key(name)
        if len(name) < 3 or name.isascii():
            return False
        if self.is_latin:
            return len(name) > 3 and len(name) in _spelt(self.key, name, slips=1)
        return len(name) == len(self.key) and len(differences(self.key, name)) == 1

    def sounds_as(self, name: str) -> bool:
        """The same but for one graph that has the same sound: 致仕 for 致士."""
        name = _key(name)
        if self.is_latin or len(name) != len(self.key) or len(name) < 2:
            return False
        unlike = differences(self.key, name)
        return len(unlike) == 1 and sound_alike(*unlike[0])


_key = lru_cache(maxsize=50_000)(letters)


def syllables_of(name: str) -> list[str]:
    """One reading for each graph, without tones. What is not Chinese is kept."""
    from pypinyin import lazy_pinyin

    spelt = []
    for piece in filter(None, re.split(f"({'|'.join([*_PHRASES, *_READINGS])})", name)):
        spelt += (_PHRASES.get(piece) or _READINGS.get(piece, "")).split() or lazy_pinyin(piece, v_to_u=True)
    return spelt


def _word(syllables: list[str]) -> str:
    return "".join(f"'{each}" if index and each[0] in "aeo" else each for index, each in enumerate(syllables))


def romanised(title: str) -> str:
    """In words of two syllables, with an odd one last: Sanfu huangtu, Renwu zhi, Hanfeizi."""
    if not re.fullmatch(r"[^\W\da-zA-Z_]+", title):
        return ""
    if len(title) > 3 and title[-1] in "上下":
        return f"{romanised(title[:-1])} {syllables_of(title[-1])[0]}"
    syllables = syllables_of(title)
    if title.endswith("子") and len(title) < 5:
        return _word(syllables).capitalize()
    return " ".join(_word(syllables[at : at + 2]) for at in range(0, len(syllables), 2)).capitalize()


def romanised_person(name: str) -> str:
    """Xun Kuang, Sima Guang."""
    if not romanised(name) or not 1 < len(name) < 5:
        return ""
    syllables = syllables_of(name)
    split = (
        2
        if len(name) > 2
        and name[:2]
        in ["司馬", "歐陽", "公孫", "諸葛", "司空", "皇甫", "上官", "夏侯", "長孫", "令狐", "耶律", "東方"]
        else 1
    )
    return f"{_word(syllables[:split]).capitalize()} {_word(syllables[split:]).capitalize()}"
