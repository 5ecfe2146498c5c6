"""The offline table of human genes, and gene matching through it."""

import csv
import gzip
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

GENE_TABLE = Path(__file__).with_name("genes.csv.gz")
_ENSEMBL = re.compile(r"(ENSG\d{11})(\.\d+)?", re.IGNORECASE)


class Gene(NamedTuple):
    entrez_id: str
    symbol: str


def ensembl_id(name: str) -> str | None:
    """`name` without its version, if it is an Ensembl gene id."""
    found = _ENSEMBL.fullmatch(name)
    return found[1].upper() if found else None


def find_gene(name: str) -> Gene | None:
    """The one gene that an official symbol, Entrez id, Ensembl id or (failing those) alias means."""
    return _genes_by_name().get(ensembl_id(name) or _spelling(name))


def share_of_genes(names: Sequence[str]) -> float:
    """The share of names that are genes. A bare number might be any kind of id, so it does not count."""
    return sum(not name.isdigit() and find_gene(name) is not None for name in names) / len(names)


def _spelling(name: str) -> str:
    # R turns HLA-A into HLA.A.
    return name.upper().replace(".", "-")


@cache
def _genes_by_name() -> dict[str, Gene | None]:
    official: list[tuple[str, Gene]] = []
    aliases: list[tuple[str, Gene]] = []
    with gzip.open(GENE_TABLE, "rt", encoding="utf-8") as file:
        rows = csv.reader(file)
        next(rows)
        for entrez_id, symbol, ensembl_ids, other_names in rows:
            gene = Gene(entrez_id, symbol)
            official += [(name, gene) for name in (entrez_id, _spelling(symbol), *ensembl_ids.split())]
            aliases += [(name, gene) for name in _spelling(other_names).split()]
    return _unambiguous(aliases) | _unambiguous(official)


def _unambiguous(pairs: Iterable[tuple[str, Gene]]) -> dict[str, Gene | None]:
    genes: dict[str, Gene | None] = {}
    for name, gene in pairs:
        genes[name] = gene if genes.get(name, gene) == gene else None
    return genes


def pair_uniquely(left: Sequence[Sequence[object]], right: Sequence[Sequence[object]]) -> dict[int, int]:
    """Pair positions on one list of keys after another, where a key is held once on each side.

    None is no key. What an earlier list paired is left out of the later ones.
    """
    pairs: dict[int, int] = {}
    for left_keys, right_keys in zip(left, right, strict=True):
        ours, theirs = _positions(left_keys, set(pairs)), _positions(right_keys, set(pairs.values()))
        pairs |= {at[0]: theirs[key][0] for key, at in ours.items() if len(at) == len(theirs[key]) == 1}
    return pairs


def _positions(keys: Sequence[object], taken: set[int]) -> defaultdict[object, list[int]]:
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        if key is not None and position not in taken:
            positions[key].append(position)
    return positions
