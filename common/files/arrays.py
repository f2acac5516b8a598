"""Named arrays in one .npy file, which any number of processes map without reading it."""

import io
import mmap
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from numpy.lib import format as npy


def packed(arrays: Mapping[str, np.ndarray]) -> Iterator[bytes]:
    """As one record, with the widest numbers first, so that every field is aligned."""
    fields = sorted(arrays.items(), key=lambda field: -field[1].itemsize)
    described = [(name, array.dtype.str, array.shape) for name, array in fields]
    npy.write_array_header_1_0(
        header := io.BytesIO(), {"descr": described, "fortran_order": False, "shape": ()}
    )
    yield header.getvalue()
    yield from (array.tobytes() for _, array in fields)


class DamagedArrays(Exception):
    pass


def mapped(path: Path) -> dict[str, np.ndarray]:
    try:
        record = np.asarray(np.load(path, mmap_mode="r"))
    except (EOFError, ValueError) as error:
        raise DamagedArrays(path) from error
    return {name: record[name] for name in record.dtype.names or ()}


def let_go(array: np.ndarray) -> None:
    """Take the file of a `mapped` array out of this process's memory. It stays in the system's cache."""
    owner: object = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if isinstance(owner, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        owner.madvise(mmap.MADV_DONTNEED)
