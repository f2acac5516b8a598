"""Find the witnesses in the files that a user gives, and name them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath

from common.errors import BadInput
from common.files import archives
from corpus.editions.engine import formats, kanripo, witnesses
from corpus.editions.engine.assembly import joined
from corpus.editions.engine.brackets import chosen_pairs
from corpus.editions.engine.formats import branches
from corpus.editions.engine.witnesses import File, Witness, as_name, unused_name
from corpus.engine.numerals import NUMERAL, read_number

_ABOUT = re.compile("readme|licen[cs]e|copying", re.I)
_NUMBER = re.compile(rf"\d{{1,9}}|{NUMERAL}")
_RANKS = str.maketrans("上中下甲乙丙丁戊己庚辛壬癸", "ABCABCDEFGHIJ")
_SCAN_LISTS = re.compile("imglist|.*-_data")


@dataclass(frozen=True)
class Options:
    """What the user has said. `work` and `witness` override what the files say."""

    work: str = ""
    witness: str = ""
    encoding: str = "utf-8"
    notes: str = ""
    by_source: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Another encoding, or other brackets of notes, for some files or folders."""


@dataclass
class Reading:
    witnesses: list[Witness] = field(default_factory=list)
    refusals: list[tuple[str, BadInput]] = field(default_factory=list)
    """Each file or folder that could not be read, and why."""
    passed_over: list[str] = field(default_factory=list)
    """The files of a folder or an archive that are of no format that is read."""


def read_editions(
    *paths: Path | str, work: str = "", witness: str = "", encoding: str = "utf-8", notes: str = ""
) -> list[Witness]:
    """Every witness in these folders, archives and files. `work` and `witness` override the files' names.

    `notes` names the brackets that hold the notes of a typed text.
    """
    reading = read_sources(list(map(Path, paths)), Options(work, witness, encoding, notes))
    if reading.refusals:
        raise reading.refusals[0][1]
    printed = {(found.work, found.name) for found in reading.witnesses if len(found.text)}
    return [found for found in reading.witnesses if (found.work, found.stands_for) not in printed]


def read_sources(paths: Sequence[Path], options: Options) -> Reading:
    """One bad file does not keep the others from being read."""
    chosen_pairs(options.notes)
    reading, folders = Reading(), defaultdict(list)
    for path in paths:
        try:
            for file in _files(path, options.encoding, reading):
                named = kanripo.FILE_NAME.fullmatch(file.path.name)
                folders[file.path.parent, named[1] if named else ""].append(file)
        except BadInput as error:
            reading.refusals.append((path.name, error))
    for source, files, read in _units(folders, options, reading):
        said = {"encoding": options.encoding, "notes": options.notes, **options.by_source.get(source, {})}
        try:
            own = [File(file.path, file.data, said["encoding"], said["notes"]) for file in files]
            reading.witnesses += _named(read(own), source, own[0].path, options, reading.witnesses)
        except BadInput as error:
            reading.refusals.append((source, error))
    if not (reading.witnesses or reading.refusals):
        names = ", ".join(path.name for path in paths)
        reading.refusals.append((names, BadInput("{name} holds no text.", name=names)))
    if options.witness and len(reading.witnesses) > 1:
        raise several_witnesses(options.witness)
    return reading


def several_witnesses(name: str) -> BadInput:
    return BadInput("These files hold several witnesses, which cannot all be named {name}.", name=name)


def bundles(paths: Iterable[Path], passed_over: list[str]) -> Iterator[list[Path]]:
    """Group what was given into what is read together: each archive, and the files of each folder.

    `passed_over` gets the names of a folder's files that are of no format that is read.
    """
    loose: dict[Path, list[Path]] = defaultdict(list)
    for path in paths:
        files = list(_wanted(path, passed_over)) if path.is_dir() else [path]
        if not files:
            yield [path]
        for file in files:
            if archives.is_archive(file):
                yield [file]
            else:
                loose[file.parent].append(file)
    yield from loose.values()


def kanripo_work(bundle: Sequence[Path]) -> str:
    """The one work of Kanripo that a bundle holds, as far as names tell without reading it, or else ""."""
    first = bundle[0]
    if not archives.is_archive(first):
        names = [path.name for path in bundle]
    elif named := re.match("KR[0-9][a-z][0-9]{4}[a-z]?(?=[-.])", first.name):
        return named[0]
    else:
        names = archives.zip_names(first)
    works = {found[1] for name in names if (found := kanripo.FILE_NAME.fullmatch(PurePosixPath(name).name))}
    return works.pop() if len(works) == 1 else ""


def _wanted(folder: Path, passed_over: list[str]) -> Iterator[Path]:
    top = folder.resolve().name
    for file in sorted(folder.rglob("*")):
        name = PurePosixPath(file.relative_to(folder).as_posix())
        if archives.is_clutter(name) or not file.is_file() or _is_scan_list(top / name):
            continue
        if file.name == "Readme.org" or archives.is_archive(file) or _is_text(name):
            yield file
        elif not _ABOUT.match(file.name):
            passed_over.append(file.name)


def _is_text(name: PurePosixPath) -> bool:
    return name.suffix.lower() in formats.SUFFIXES and not _ABOUT.match(name.name)


def _is_scan_list(name: PurePosixPath) -> bool:
    return any(map(_SCAN_LISTS.fullmatch, name.parts[:-1]))


def _files(path: Path, encoding: str, reading: Reading) -> list[File]:
    if not path.is_dir() and not archives.is_archive(path):
        contents = [data for _, data in archives.members(path)]
        if not contents:
            raise BadInput("{name} holds no text.", name=path.name)
        return [File(PurePosixPath(path.resolve().parent.name, path.name), contents[0])]
    files = []
    for name, data in archives.members(path, encoding):
        if not _is_scan_list(name) and (_is_text(name) or name.name == "Readme.org"):
            files.append(File(name, data))
        elif not (_is_scan_list(name) or _ABOUT.match(name.name)):
            reading.passed_over.append(name.name)
    return files


_Unit = tuple[str, list[File], Callable[[list[File]], list[Witness]]]


def _units(
    folders: Mapping[tuple[PurePosixPath, str], list[File]], options: Options, reading: Reading
) -> Iterator[_Unit]:
    """What is read together or refused together: a Kanripo folder, the juan of one witness, or a file."""
    branch_folders = {folder for folder, code in folders if code}
    for (folder, code), files in sorted(folders.items()):
        if code:
            beside = folders.get((folder, ""), [])
            readme = next((file.data for file in beside if file.path.name == "Readme.org"), b"")
            yield folder.name if folder.name.startswith(code) else code, files, partial(_branch, code, readme)
            continue
        files = [file for file in files if file.path.name != "Readme.org"]
        # A stray text file in a folder that Kanripo named is no witness.
        if folder in branch_folders and re.match("KR[0-9][a-z][0-9]{4}", folder.name):
            reading.passed_over += [file.path.name for file in files]
            continue
        files.sort(key=lambda file: re.sub("[0-9]+", lambda n: n[0].zfill(9), file.path.name))
        if options.witness and len(files) > 1:
            files.sort(key=_juan_order)
            yield files[0].path.name, files, _as_juan
        else:
            yield from ((file.path.name, [file], lambda own: formats.read_file(own[0])) for file in files)


def _juan_order(file: File) -> str:
    """By code point, 卷三 would come before 卷二, and 卷下 before 卷中."""
    name = _NUMBER.sub(lambda number: f"{read_number(number[0]):09}", file.path.stem.replace("卷首", "卷0"))
    return name.translate(_RANKS)


def _branch(code: str, readme: bytes, files: list[File]) -> list[Witness]:
    found = branches.read_branch(code, files, readme)
    found.format = formats.KANRIPO
    return [found]


def _as_juan(files: list[File]) -> list[Witness]:
    if any(formats.reader_of(file).format == formats.KANRIPO for file in files):
        return [replace(branches.read_marked(dict(enumerate(files, 1))), format=formats.KANRIPO)]
    parts = [formats.read_file(file) for file in files]
    juan = [found for part in parts for found in part]
    if len(juan) > len(files):
        return juan
    whole = replace(juan[0], text=joined([found.text for found in juan]))
    for found in juan[1:]:
        whole.left_out += found.left_out
        whole.remarks += found.remarks
    return [whole]


def _named(
    read: list[Witness], source: str, path: PurePosixPath, options: Options, earlier: list[Witness]
) -> list[Witness]:
    if not any(len(found.text) or found.format == formats.KANRIPO for found in read):
        raise BadInput("{name} holds no Chinese text.", name=source)
    taken = {(found.work, found.name) for found in earlier}
    for found in read:
        found.source = source
        found.work = options.work or as_name(found.work)
        if not found.work:
            raise BadInput("{name} does not name its work: say which work it is a witness of.", name=source)
        if found.is_kanripo and not (options.witness or as_name(found.name)):
            raise BadInput("The files of {work} do not say which witness they are. Name it.", work=found.work)
        if options.witness:
            found.name, found.stands_for = options.witness, ""
        else:
            name = as_name(found.name) or as_name(path.stem) or "1"
            found.name = unused_name(name, {name for work, name in taken if work == found.work})
        taken.add((found.work, found.name))
        if len(found.text) > witnesses.MAX_GRAPHS:
            raise BadInput("{name} has more than {limit:,} graphs.", name=source, limit=witnesses.MAX_GRAPHS)
    return read
