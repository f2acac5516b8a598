"""Readers of editions. They import no Django."""

from corpus.editions.plain import read_plain
from corpus.editions.witnesses import Witness, read_editions

__all__ = ["Witness", "read_editions", "read_plain"]
