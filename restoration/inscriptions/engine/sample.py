"""Made-up inscriptions, composed by a model from the standard formulae, for trying the pages offline."""

from itertools import product

from restoration.inscriptions.engine.glyphnet import Edge
from restoration.inscriptions.engine.tables.inscriptions import Record

CATALOGUE = "sample"
SOURCE = "model-written sample"

# The makers are named after trees, so that none can be taken for a real person.
MAKERS = ["松", "柏", "梧", "桐", "楊", "柳", "槐"]
VESSELS = ["鼎", "簋", "壺", "盤", "盨"]
DAYS = ["丁亥", "庚午", "甲戌", "丁亥", "乙卯", "庚寅"]
MONTHS = ["正", "三", "五", "八", "九"]
FATHERS = ["乙", "丁", "辛", "癸"]
FORMULAE = {
    ("殷", "晚期"): [
        "{day}，王賞{maker}貝，用作父{father}彝，在{month}月，唯王十祀。",
        "亞{maker}，父{father}。",
    ],
    ("西周", "早期"): [
        "{maker}作父{father}寶尊彝。",
        "唯{month}月，王在成周，公易{maker}貝十朋，揚公休，用乍父{father}寶尊彝。",
    ],
    ("西周", "中期"): [
        "唯{month}月初吉{day}，王各于大室，{maker}入門，立中廷，北嚮，王賜{maker}赤芾、鑾旂，"
        "{maker}拜稽首，對揚王休，用作寶{vessel}，其萬年永寶用。",
        "隹{month}月既生霸{day}，{maker}伯作旅{vessel}，孫孫子子其永寶。",
    ],
    ("西周", "晚期"): [
        "{maker}叔作寶{vessel}，其萬年子子孫孫永寶用。",
        "{maker}敢對揚天子丕顯魯休，用作朕皇考尊{vessel}，用匄眉壽，其萬年無疆，子子孫孫永寶用享。",
    ],
    ("春秋", "早期"): ["{maker}侯作孟姜媵{vessel}，其眉壽萬年無疆，子子孫孫永寶用之。"],
    ("春秋", "中期"): ["唯{month}月初吉{day}，{maker}公之孫自作飤{vessel}，用祈眉壽，永保用之。"],
    ("春秋", "晚期"): ["唯王正月初吉丁亥，{maker}子擇其吉金，自作龢鐘，眉壽無期，子子孫孫永保鼓之。"],
    ("戰國", "早期"): ["{maker}君自作用戈。"],
    ("戰國", "中期"): ["{maker}侯以諸侯獻金，作皇妣祭器，以蒸以嘗，永世毋忘。"],
    ("戰國", "晚期"): ["廿年，{maker}令造，工師{father}，冶人為之，容半斗。"],
}
DAMAGED = [
    ("榆仲作寶簋，其萬年子子孫孫永□用。", "西周", "晚期"),
    ("唯八月初□丁亥，王各于□□，榆拜稽首，對□王休，用作寶鼎。", "西周", "中期"),
    ("榆子擇其……自作龢鐘，眉壽無期。", "春秋", "晚期"),
    ("{木皿}乍(作)父乙□尊彝，子=孫=[永]寶。", "西周", "早期"),
]
NET = {
    "shang": ["乍作", "隹唯", "且祖", "易賜"],
    "western-zhou": ["乍作", "隹唯", "易賜", "白伯", "各格", "不丕", "彊疆", "令命", "命令", "保寶", "寶保"],
    "eastern-zhou": ["乍作", "隹唯", "惟唯", "彊疆", "其期", "基期", "者諸", "保寶"],
}


def records() -> list[Record]:
    made: list[tuple[str, str, str]] = []
    for (dynasty, phase), formulae in FORMULAE.items():
        for formula, _ in product(formulae, range(4)):
            choices = {"maker": MAKERS, "vessel": VESSELS, "day": DAYS, "month": MONTHS, "father": FATHERS}
            text = formula.format(**{name: each[len(made) % len(each)] for name, each in choices.items()})
            made.append((text, dynasty, phase))
    return [
        Record(text, str(number), "", dynasty, phase, f"{dynasty} {phase}")
        for number, (text, dynasty, phase) in enumerate([*DAMAGED, *made], 1)
    ]


def edges() -> list[Edge]:
    return [Edge(pair[0], pair[1], era) for era, pairs in NET.items() for pair in pairs]
