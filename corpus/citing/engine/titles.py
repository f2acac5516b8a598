"""The titles by which a work is known. The tables here are model-written."""

import re
from enum import IntEnum
from functools import cache, lru_cache

from corpus.citing.engine.names import Typed, is_latin, letters

# Each line has one book's titles. After a colon come Kanripo's editions of it that bear another title.
_COMMON = """
周易|易經|易|Book of Changes|Classic of Changes|Changes|I Ching|Yi King: KR1a0003 KR1a0006 KR1a0007
尚書|書經|書|尚書全|Book of Documents|Classic of Documents|Documents|Book of History|Shu Ching
毛詩|詩經|詩|詩三百|Book of Odes|Odes|Ode|Book of Songs|Classic of Poetry|Shih Ching|Mao: KR1c0004
周禮|周官|Rites of Zhou
儀禮|Etiquette and Ceremonial
禮記|小戴禮記|Book of Rites|Record of Rites|Li Chi
大戴禮記|大戴禮|大戴記|Rites of the Elder Dai
春秋左傳|左傳|左氏傳|春秋左氏傳|左氏春秋|Zuo Tradition|Zuo Commentary|Tso Chuan
春秋公羊傳|公羊傳|公羊|Gongyang Tradition|Gongyang Commentary
春秋穀梁傳|穀梁傳|穀梁|Guliang Tradition|Guliang Commentary
春秋繁露|Luxuriant Gems of the Spring and Autumn
孝經|Classic of Filial Piety
論語|Analects|Analects of Confucius|Confucian Analects|Lun Yü: KR1h0006 KR1h0007
孟子|Mencius|Meng Tzu: KR1h0003
輶軒使者絕代語釋別國方言|方言
說文解字|說文
竹書紀年|Bamboo Annals
史記|Records of the Grand Historian|Records of the Historian|Shih Chi
前漢書|漢書|Book of Han|History of the Former Han
前漢紀|漢紀
資治通鑑|通鑑|Comprehensive Mirror
國語|Discourses of the States|Kuo Yü
戰國策|國策|Strategies of the Warring States|Intrigues of the Warring States
晏子春秋|晏子|Annals of Master Yan
古列女傳|列女傳|Biographies of Exemplary Women
吳越春秋|Annals of Wu and Yue
水經注|Commentary on the Water Classic
唐律疏義|唐律疏議|Tang Code
孔子家語|家語|School Sayings of Confucius|Family Sayings of Confucius
荀子|荀卿子|孫卿子|Hsün Tzu
新書|賈誼新書|賈子
鹽鐵論|Discourses on Salt and Iron
說苑|Garden of Stories|Garden of Eloquence
揚子法言|法言|Exemplary Sayings|Model Sayings
中說|文中子|文中子中說
孫子|孫子兵法|Art of War|Sun Tzu
六韜|Six Secret Teachings
管子|Kuan Tzu
商子|商君書|Book of Lord Shang
韓非子|韓子|Han Fei Tzu
黃帝內經|黃帝內經素問|素問|Yellow Emperor's Inner Classic
靈樞經|靈樞
九章算術|Nine Chapters on the Mathematical Art|Nine Chapters
墨子|Mo Tzu
呂氏春秋|呂覽|Annals of Lü Buwei
淮南子|淮南鴻烈解|淮南鴻烈|Huai Nan Tzu
顏氏家訓|Family Instructions for the Yan Clan
白虎通義|白虎通|白虎通德論
論衡|Balanced Discourses
風俗通義|風俗通
世說新語|世說|劉義慶世說新語|New Account of Tales of the World
輟耕錄|南村輟耕錄
山海經|Classic of Mountains and Seas
搜神記|In Search of the Supernatural
楚辭|Songs of Chu|Songs of the South|Ch'u Tz'u: KR4a0002 KR4a0003
文選|昭明文選|Selections of Refined Literature: KR4h0002 KR4h0003
文心雕龍|Literary Mind and the Carving of Dragons
老子|道德經|道德真經|老子道德經|Tao Te Ching|Lao Tzu|Classic of the Way and Virtue: KR5c0046 KR5c0065 KR5c0073
老子河上公章句|河上公章句|老子河上公注|河上公: KR5c0065
老子王弼注|王弼老子注|老子注: KR5c0073
無上妙道文始真經|關尹子|文始真經
列子|沖虛至德真經|Lieh Tzu
莊子|南華經|南華真經|Chuang Tzu
抱朴子|抱朴子內篇|Master Who Embraces Simplicity
金剛般若波羅蜜經|金剛經|Diamond Sutra
般若波羅蜜多心經|心經|般若心經|Heart Sutra
妙法蓮華經|法華經|Lotus Sutra
維摩詰所說經|維摩經|Vimalakirti Sutra
六祖壇經|壇經|Platform Sutra
高僧傳|梁高僧傳|Biographies of Eminent Monks
"""
SLIPS = {
    "果學紀聞": "困學紀聞",
    "西陽雜俎": "酉陽雜俎",
    "揮塵錄": "揮麈錄",
    "謝宣域集": "謝宣城集",
    "韓內韓別集": "韓內翰別集",
    "盱江集": "旴江集",
}
"""Titles that the catalogue has miswritten. Others are found by their likeness to what was typed."""


class Match(IntEnum):
    """How a title was found. The better comes first."""

    TITLE = 0
    COMMON_TITLE = 1
    EDITION = 2
    """A commentary on the book that was named, or a recension of it."""
    PART = 3
    NEAR = 4


def plain_title(title: str) -> str:
    """As it is cited: without the catalogue's slips, or its marks such as (正文) and (一)."""
    title = re.sub(r"\s*[(（](?:正文|[一二三四五六七八九十]+)[)）]$", "", title) or title
    return SLIPS.get(title, title)


@lru_cache(maxsize=20_000)
def _signs(title: str) -> str:
    return letters(title + plain_title(title))


@cache
def _books() -> list[tuple[list[str], list[str]]]:
    lines = (line.partition(":") for line in _COMMON.strip().splitlines())
    return [(names.split("|"), editions.split()) for names, _, editions in lines]


class Title:
    """A title as it was typed, which can say how well it names a work."""

    def __init__(self, typed: str) -> None:
        self.typed = Typed(re.sub(r"(?i)^\W*(?:the|an?)\s+", "", typed))
        books = [book for book in _books() if any(map(self.typed.is_, book[0]))]
        self.others = [Typed(name) for names, _ in books for name in names if not is_latin(name)]
        self.editions = {work for _, editions in books for work in editions}
        self._forms = {form for name in (self.typed, *self.others) for form in name.forms}
        self._could_bound = cache(self.typed.could_bound)

    @property
    def is_known(self) -> bool:
        return bool(self.others)

    def _has_any_of(self, signs: str) -> bool:
        """Most of a library's titles have not one graph or syllable in common with it."""
        return not self._forms.isdisjoint(signs) or (
            self.typed.is_latin and any(map(self._could_bound, signs))
        )

    def match(self, work: str, title: str, loosely: bool = True) -> Match | None:
        if work not in self.editions and not self._has_any_of(_signs(title)):
            return None
        plain = plain_title(title)
        if self.typed.is_(plain) or (plain != title and self.typed.is_(title)):
            return Match.TITLE
        if any(other.is_(plain) for other in self.others):
            return Match.COMMON_TITLE
        if work in self.editions:
            return Match.EDITION
        if not loosely or len(self.typed.key) < 2:
            return None
        if self.typed.is_in(plain):
            return Match.PART
        return Match.NEAR if self.typed.is_near(plain) else None
