"""Drug responses."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .._names.drugs import screen_name
from .._names.text import bare, listing
from .._schema import lines
from .._schema.responses import AAC, CENSORED, DRUG_COLUMN, IC50_COLUMN, LINE_COLUMN
from ._line_columns import LineColumns, check_names
from ._numbers import NumberParser
from ._table import FilePath, Row, Table, open_table
from ._units import TO_MICROMOLAR, check_unit, units_allowed

_DRUG_HEADERS = ("drugname", "drug", "compound", "compoundname")
_BOUNDS = {">": 1, "\N{GREATER-THAN OR EQUAL TO}": 1, "<": -1, "\N{LESS-THAN OR EQUAL TO}": -1}
_CCLE_DOSES, _CCLE_AREA, _CCLE_LARGEST_AREA = "dosesum", "actarea", 8
# CCLE prints its lowest dose, 0.002543 uM, as .0025, and caps IC50s at either.
_CCLE_DOSE_ROUNDING = 1.02


def read_response(path: FilePath, *, unit: str | None = None) -> pd.DataFrame:
    """Read IC50s: cell lines x drugs, or one row per cell line and drug.

    Parameters
    ----------
    path
        CSV, TSV (either may be gzipped) or a workbook's first sheet. ``>10`` and ``<0.001`` are bounds.
    unit
        ``uM``, ``nM``, ``M``, ``ln_uM``, ``log10_uM`` or ``pIC50``. CCLE's drug data needs none.

    Returns
    -------
    A table for `pp.add_response`, one row per measurement: ``line``, the file's names and ids, ``drug``,
    ``ic50_uM``, ``censored`` (+1 above the bound, -1 below) and, from CCLE, ``aac``.
    """
    table = open_table(path)
    rows = list(table.rows)
    line_columns = LineColumns(table.header)
    described = line_columns.frame([line_columns.cells(cells) for _, cells in rows])
    if (described.index == "").any():
        line = rows[list(described.index).index("")][0]
        raise ValueError(f"{table.name}, line {line} names no cell line. Fill in the name on every row.")
    who = described.filter(items=lines.IDENTITY).reset_index(names=LINE_COLUMN)
    spelled = {bare(name): at for at, name in enumerate(table.header)}
    drug_at = next((spelled[name] for name in _DRUG_HEADERS if name in spelled), None)
    if drug_at is None:
        tidy = _wide(table, rows, who, line_columns.others, unit)
    elif line_columns.is_headed or drug_at > 0:
        tidy = _long(table, rows, who, spelled, drug_at, unit)
    else:
        raise ValueError(
            f"{table.name} has no column called 'cell line'. Add one, or put cell lines in rows."
        )
    return tidy[tidy.filter(items=[IC50_COLUMN, AAC]).notna().any(axis=1)].reset_index(drop=True)


def _wide(
    table: Table, rows: list[Row], who: pd.DataFrame, columns: list[int], unit: str | None
) -> pd.DataFrame:
    drugs = pd.Index([table.header[at] for at in columns])
    check_names(table.name, "column", drugs)
    if not columns or any(map(units_allowed, drugs)):
        raise ValueError(f"{table.name} names no drug. Add a column called 'drug', or one column per drug.")
    ic50, bounds = _ic50s(table, rows, columns, check_unit(table.name, unit))
    measured = {DRUG_COLUMN: np.tile(drugs, len(who)), IC50_COLUMN: ic50.ravel(), CENSORED: bounds.ravel()}
    return who.loc[who.index.repeat(len(drugs))].assign(**measured)


def _long(
    table: Table, rows: list[Row], who: pd.DataFrame, spelled: dict[str, int], drug_at: int, unit: str | None
) -> pd.DataFrame:
    ic50_at = [at for at, name in enumerate(table.header) if units_allowed(name)]
    if len(ic50_at) != 1:
        raise ValueError(
            f"{table.name} needs exactly one column called IC50. It has {listing(table.header, 20)}."
        )
    is_ccle = _CCLE_DOSES in spelled and _CCLE_AREA in spelled
    unit = check_unit(table.name, unit or ("uM" if is_ccle else None), table.header[ic50_at[0]])
    ic50, bounds = (values[:, 0] for values in _ic50s(table, rows, ic50_at, unit))
    drugs = _drug_names(table, rows, drug_at, spelled.get("drugid"))
    if not is_ccle:
        return who.assign(**{DRUG_COLUMN: drugs, IC50_COLUMN: ic50, CENSORED: bounds})
    doses = [(line, cells[spelled[_CCLE_DOSES]].split(",")) for line, cells in rows]
    ends = [(line, [tested[0], tested[-1]]) for line, tested in doses]
    lowest, highest = _numbers(table.name, [table.header[spelled[_CCLE_DOSES]]] * 2, ends).T
    bounds[ic50 >= highest], bounds[ic50 <= lowest * _CCLE_DOSE_ROUNDING] = 1, -1
    areas = [(line, [cells[spelled[_CCLE_AREA]]]) for line, cells in rows]
    aac = _numbers(table.name, [table.header[spelled[_CCLE_AREA]]], areas)[:, 0] / _CCLE_LARGEST_AREA
    capped = np.where(bounds < 0, lowest, np.minimum(ic50, highest))
    return who.assign(**{DRUG_COLUMN: drugs, IC50_COLUMN: capped, CENSORED: bounds, AAC: aac})


def _drug_names(table: Table, rows: list[Row], drug_at: int, id_at: int | None) -> pd.Series:
    names = pd.Series([cells[drug_at].strip() for _, cells in rows])
    if (names == "").any():
        line = rows[(names == "").argmax()][0]
        raise ValueError(f"{table.name}, line {line} names no drug. Fill in the name on every row.")
    if id_at is None:
        return names
    # One name under two ids is two screens, not replicates.
    ids = pd.Series([cells[id_at].strip() for _, cells in rows])
    return names.mask(ids.groupby(names).transform("nunique") > 1, names.combine(ids, screen_name))


def _ic50s(table: Table, rows: list[Row], columns: list[int], unit: str) -> tuple[np.ndarray, np.ndarray]:
    """Micromolar values and their bounds, rows x columns."""
    texts = [(line, [cells[at].strip() for at in columns]) for line, cells in rows]
    bounds = np.array([[_BOUNDS.get(cell[:1], 0) for cell in cells] for _, cells in texts], np.int8)
    signs = "".join(_BOUNDS) + "="
    unsigned = [(line, [cell.lstrip(signs) for cell in cells]) for line, cells in texts]
    with np.errstate(over="ignore"):
        ic50 = TO_MICROMOLAR[unit](_numbers(table.name, [table.header[at] for at in columns], unsigned))
    for row, column in np.argwhere((ic50 <= 0) | np.isinf(ic50))[:1]:
        line, cells = texts[row]
        raise ValueError(
            f"{table.name}, line {line}, column {table.header[columns[column]]!r}: {cells[column]!r} is no "
            f"concentration in {unit}. Check unit=, and write an IC50 past the tested range as a bound: >10."
        )
    return ic50, -bounds if unit == "pIC50" else bounds


def _numbers(file_name: str, columns: Sequence[str], rows: list[Row]) -> np.ndarray:
    parser = NumberParser(file_name, columns)
    values = np.array([parser.parse(line, cells) for line, cells in rows])
    parser.finish()
    return values
