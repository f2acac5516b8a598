"""Writing a segment's files; `segment` describes the layout."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydivsufsort import divsufsort

from corpus.graphs import Codes
from corpus.search.segment import BREAK, FORMAT, Ints
from corpus.text import Text


def write_segment(folder: Path, collection: str, texts: Sequence[tuple[int, str, Text]]) -> None:
    """Index (key, digest, text) triples in a new folder. The files are on disk when this returns."""
    folder.mkdir(parents=True)
    blocks, runs, layers, sizes = [np.array([BREAK], np.uint32)], [np.zeros((2, 1), np.int64)], [], []
    start = 1
    for _, _, text in texts:
        block, own_runs, main = _lay_out(text)
        blocks.append(block)
        runs.append(own_runs + start)
        layers.append((start, start + main + 1))
        sizes.append((main, len(text) - main))
        start += len(block)

    codes = np.concatenate(blocks)
    alphabet, counts = np.unique(codes, return_counts=True)
    stream = _letters(codes, alphabet)
    del blocks, codes
    addresses, places = np.concatenate(runs, axis=1)
    arrays = {
        "alphabet": alphabet,
        "stream": stream,
        # libdivsufsort sorts bytes; given wider letters, the binding sorts them as big-endian numbers.
        "suffixes": divsufsort(stream).astype(np.int32, copy=False),
        "buckets": np.concatenate([[0], counts.cumsum()]),
        "layers": np.array(layers),
        "sizes": np.array(sizes),
        "breaks": np.flatnonzero(stream == BREAK).astype(np.int32),
        "runs-by-address": _shifts(addresses, places),
        "runs-by-place": _shifts(places, addresses),
    }
    for kind in ("pages", "juan"):
        arrays |= _landmarks(kind, [text for _, _, text in texts], [start for start, _ in layers])
    about = {
        "format": FORMAT,
        "collection": collection,
        "documents": [(key, digest) for key, digest, _ in texts],
        "spellings": {code: graph for _, _, text in texts for code, graph in text.spellings.items()},
    }
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)
    (folder / "about.json").write_text(json.dumps(about), encoding="utf-8")
    for path in folder.iterdir():
        flush_to_disk(path)


def flush_to_disk(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())


def _lay_out(text: Text) -> tuple[Codes, Ints, int]:
    """A document's part of the stream, the address and position where each run begins, and its main size."""
    notes = text.notes[text.notes[:, 1] > text.notes[:, 0]].astype(np.int64)
    # The text as printed alternates between main runs, which may be empty, and notes.
    edges = np.concatenate([[0], notes.ravel(), [len(text)]])
    lengths = np.diff(edges)
    in_note = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)
    main, note = lengths[::2], lengths[1::2]
    size = int(main.sum())
    notes_apart = np.insert(text.codes[in_note], note.cumsum(), BREAK)
    block = np.concatenate([text.codes[~in_note], np.array([BREAK], np.uint32), notes_apart])

    addresses = np.empty(len(lengths), np.int64)
    addresses[::2] = main.cumsum() - main
    addresses[1::2] = size + (note + 1).cumsum() - note
    runs = np.array([addresses, edges[:-1]])[:, lengths > 0]
    # The place after the last graph reads as the break after the main text.
    return block, np.column_stack([runs, [size, len(text)]]), size


def _letters(codes: Codes, alphabet: Codes) -> NDArray:
    """Each code's index in the alphabet, in two bytes if it fits."""
    plain = 0x110000
    table = np.zeros(plain, np.uint16 if len(alphabet) <= 1 << 16 else np.uint32)
    table[alphabet[alphabet < plain]] = np.arange(np.count_nonzero(alphabet < plain))
    letters = table[np.minimum(codes, plain - 1)]
    others = np.flatnonzero(codes >= plain)
    letters[others] = np.searchsorted(alphabet, codes[others])
    return letters


def _shifts(sources: Ints, targets: Ints) -> NDArray[np.int32]:
    order = np.argsort(sources)
    return np.array([sources[order], (targets - sources)[order]], dtype=np.int32)


def _landmarks(kind: str, texts: list[Text], starts: list[int]) -> dict[str, NDArray]:
    places, labels = [], []
    for text, start in zip(texts, starts, strict=True):
        own = getattr(text, kind)
        # A blank label first, so that a text with no pages does not inherit its neighbour's.
        places += [start, *(own.starts + start).tolist()]
        labels += [b"", *(label.encode() for label in own.labels)]
    offsets = np.cumsum([0, *map(len, labels)])
    return {
        f"{kind}-places": np.array([[*places, np.iinfo(np.int64).max], offsets]),
        f"{kind}-labels": np.frombuffer(b"".join(labels), np.uint8),
    }
