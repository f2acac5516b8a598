"""Tell which witness a folder of Kanripo's files is."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from common.errors import BadInput
from common.progress import N_
from corpus.editions.engine import kanripo
from corpus.editions.engine.draft import count_han
from corpus.editions.engine.licences import CBETA_LICENCE, KANRIPO_LICENCE
from corpus.editions.engine.witnesses import File, Witness
from corpus.engine.text import Text

MASTER = "master"
FOREIGN = N_("files of another witness")
SCRAPS = N_("stray graphs among the page marks")

_COPY = re.compile(r"(?: - \w+| copy(?: \d+)?| ?\(\d+\))+$")
"""What Windows and browsers add to the name of a second copy."""
_SIGLUM = re.compile(r"^ *\| *([^|\s]+) *\|([^|\n]*)\|", re.M)


def read_branch(code: str, files: Sequence[File], readme: bytes = b"") -> Witness:
    numbered = {int(file.path.stem.rpartition("_")[2]): file for file in files}
    if len(numbered) < len(files):
        raise BadInput("Two files of {work} have the same number. Import one witness at a time.", work=code)
    folder = re.fullmatch(rf"{code}-(?![0-9a-f]{{40}})(.+)", _COPY.sub("", files[0].path.parent.name))
    found = read_marked(numbered, folder[1] if folder else "")
    found.work, found.is_kanripo, found.licence = code, True, found.licence or KANRIPO_LICENCE
    sigla = dict(_SIGLUM.findall(readme.decode(errors="replace")))
    siglum = "".join(filter(str.isprintable, sigla.get(found.name, ""))).strip(" 【】")
    found.description = "; ".join(filter(None, [siglum, found.description]))
    return found


def read_marked(files: Mapping[int, File], branch: str = "") -> Witness:
    sources = {number: file.decoded() for number, file in files.items()}
    marks = {number: kanripo.sigla(source) for number, source in sources.items()}
    siglum = _own_siglum(sources, marks, branch)
    own = {
        number: source
        for number, source in sources.items()
        if not (siglum and marks[number]) or siglum.casefold() in map(str.casefold, marks[number])
    }
    found = kanripo.read_kanripo(own, siglum)
    for number in sorted(sources.keys() - own.keys()):
        found.skipped_files.append(files[number].path.name)
        found.left_out[FOREIGN] += count_han(sources[number])
    if _is_scraps(found.text, len(sources)):
        found.left_out[SCRAPS] += count_han(found.text.wording())
        found.text = Text.of_graphs([])
    found.left_out = +found.left_out

    declared, base = kanripo.header(own, "WITNESS"), kanripo.header(own, "BASEEDITION")
    found.name = _name(branch, declared, siglum) or base
    if found.name == MASTER:
        printed = (declared if declared != MASTER else "") or siglum or base
        # The tls branch of a text that came from CHANT declares itself as that.
        found.stands_for = "tls" if printed.upper() == "CHANT" else printed
    found.work = kanripo.header(sources, "ID")
    found.title = found.title or kanripo.header(sources, "TITLE")
    found.description = kanripo.header(own, "SOURCE")
    found.licence = CBETA_LICENCE if kanripo.header(own, "CBETA_ID") else ""
    return found


def _own_siglum(sources: Mapping[int, str], marks: Mapping[int, Counter[str]], branch: str) -> str:
    """Many witnesses borrow their page marks: CBETA's say T, and ZTDZ's say SJB."""
    if branch in kanripo.WOODBLOCKS or any(branch in own for own in marks.values()):
        return branch
    declaring = [
        n for n, source in sources.items() if branch and kanripo.header({n: source}, "WITNESS") == branch
    ]
    counts = sum((marks[n] for n in declaring), Counter()) or sum(marks.values(), Counter())
    return max(counts, key=counts.__getitem__, default="")


def _name(branch: str, declared: str, siglum: str) -> str:
    if branch in (MASTER, "main"):
        return MASTER
    if branch:
        # An archive's folder may have a hyphen for the @ of T@SONG.
        return declared if declared.replace("@", "-") == branch else branch
    return (
        siglum if siglum in kanripo.WOODBLOCKS or declared.casefold() in ("", siglum.casefold()) else declared
    )


def _is_scraps(text: Text, files: int) -> bool:
    """Some branches hold only marks, and a stray graph or two in each file, on hardly any page."""
    return len(text) < 3 * files and len(set(text.pages.labels) - {""}) < files / 2
