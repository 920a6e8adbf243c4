"""From the names at the ends of rows to numbered nodes."""

import numpy as np
import polars as pl

from netwright.core.convert import rank_integers
from netwright.core.types import Array, Nodes
from netwright.io.column import Column


def number_ends(source: Column, target: Column) -> tuple[Nodes, Nodes, Array]:
    """The ends as node numbers, and the nodes' names, which are text.

    Nodes named by whole numbers are put in rising order, and others as they first appear.
    """
    if source.values.dtype == target.values.dtype and source.values.dtype.is_integer():
        ids, numbers = rank_integers(source.values.to_numpy(), target.values.to_numpy())
        return numbers[0], numbers[1], names_from(ids)
    texts = pl.concat([source.texts, target.texts])
    # An accent may be one character or two. Both are the same name, spelled as first met.
    is_ascii = texts.str.len_bytes().sum() == texts.str.len_chars().sum()
    keys = texts if is_ascii else texts.str.normalize("NFC")
    kinds = keys.cast(pl.Categorical(pl.Categories.random())).to_physical().to_numpy()
    entries = np.empty((len(source.lines), 2), np.int32)
    for side, (column, offset) in enumerate(((source, 0), (target, len(source.values)))):
        places = np.arange(len(column.lines)) if column.places is None else column.places
        np.add(places, offset, out=entries[:, side])
    ends = kinds[entries.ravel()]
    first = np.full(len(texts), len(ends), np.int32)
    np.minimum.at(first, ends, np.arange(len(ends), dtype=np.int32))
    firsts = np.sort(first[first < len(ends)])
    number = np.empty(len(texts), np.int32)
    number[ends[firsts]] = np.arange(len(firsts))
    return number[ends[0::2]], number[ends[1::2]], texts.gather(entries.ravel()[firsts]).to_numpy()


def names_from(ids: Array) -> Array:
    """Whole numbers as names."""
    # Splitting one text is the quickest way to make many.
    texts = pl.DataFrame({"id": ids}).write_csv(include_header=False).split()
    return np.fromiter(texts, object, len(texts))


def two_sided(left: Array, right: Array) -> tuple[Array, Array]:
    """The names and the sides of two sets of nodes. Names gain L and R if they would clash."""
    if not set(left.tolist()).isdisjoint(right.tolist()):
        left, right = "L" + left, "R" + right
    side = np.repeat(np.array([0, 1], np.int8), [len(left), len(right)])
    return np.concatenate([left, right]), side
