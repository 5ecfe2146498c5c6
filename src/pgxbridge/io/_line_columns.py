"""Recognising the columns of a file that describe its cell lines."""

from collections.abc import Sequence

import pandas as pd

from .._names.text import bare
from .._schema import lines
from .._schema.storable import as_text, text_column
from ._numbers import is_missing

_LABEL = "label"
# Headers without case or punctuation. Where a file has several for one role, the first listed wins.
_HEADERS = {
    _LABEL: ("cclename", "cclecelllinename", "ccleid"),
    lines.NAME: ("celllinename", "cellline", "primarycelllinename", "samplename", "sample", "line"),
    lines.COSMIC_ID: ("cosmicid", "cosmicidentifier", "cosmic"),
    lines.DEPMAP_ID: ("depmapid", "modelid"),
    lines.TISSUE: ("tissue", "tissuefactor", "gdsctissuedescriptor1", "oncotreelineage", "lineage"),
    lines.MSI: ("msi", "msifactor"),
}
_ANNOTATIONS = (lines.TISSUE, lines.MSI)


class LineColumns:
    """The columns that name or describe a row's cell line. If no header says so, the first names it."""

    def __init__(self, header: Sequence[str]) -> None:
        spelled = [bare(name) for name in header]
        self._at = {
            role: found[0]
            for role, names in _HEADERS.items()
            if (found := [spelled.index(name) for name in names if name in spelled])
        }
        self.is_headed = any(role not in _ANNOTATIONS for role in self._at)
        if not self.is_headed:
            self._at[_LABEL] = 0
        taken = {at for at, name in enumerate(spelled) if any(name in names for names in _HEADERS.values())}
        # An unnamed first column beside a named one is the row number that pandas or R wrote.
        taken |= {0} if not header[0] or not self.is_headed else set()
        #: The positions of all other columns.
        self.others = [at for at in range(len(header)) if at not in taken]

    def cells(self, row: Sequence[str]) -> list[str]:
        return [row[at] for at in self._at.values()]

    def frame(self, rows: Sequence[Sequence[str]]) -> pd.DataFrame:
        """A table like `obs`, from each row's `cells`. A row is labelled by the first name or id it has."""
        texts = [[None if is_missing(cell) else as_text(cell) for cell in row] for row in rows]
        table = pd.DataFrame(texts, columns=list(self._at), dtype=object)
        naming = sorted((role for role in self._at if role not in _ANNOTATIONS), key=self._precedence)
        labels = pd.Index([next(filter(None, row), "") for row in table[naming].to_numpy()])
        columns = {role: text_column(table[role]) for role in self._at if role != _LABEL}
        if system := lines.id_system(labels):
            columns.setdefault(system, text_column(labels))
        return pd.DataFrame(columns, index=labels)

    def _precedence(self, role: str) -> int:
        return -1 if role == _LABEL else self._at[role]


def check_names(file_name: str, what: str, names: pd.Index) -> None:
    if (names == "").any():
        raise ValueError(
            f"{file_name}: {what} number {list(names).index('') + 1} has no name. Name or remove it."
        )
    lines.check_unique(names, f"{file_name} has duplicate {what} names")
