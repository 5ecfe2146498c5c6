"""Responses as the tools use them, and the drugs that cannot be used."""

import warnings
from collections.abc import Sequence, Sized
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from anndata import AnnData

from .._schema import responses
from .._schema.responses import Response

Censoring = Literal["bound", "drop"]


class Skip(NamedTuple):
    what: str
    reason: str


def read_outcome(adata: AnnData, key: str, measure: str, censored: Censoring) -> Response:
    if censored not in ("bound", "drop"):
        raise ValueError(f"censored must be 'bound' or 'drop', not {censored!r}.")
    sensitivity, bounds = responses.read(adata, key, measure)
    return Response(np.where((bounds != 0) & (censored == "drop"), np.nan, sensitivity), bounds)


def why_unusable(outcome: Response, min_lines: int) -> str | None:
    screened = outcome.sensitivity[outcome.screened]
    if len(screened) < min_lines:
        return f"too few screened cell lines ({len(screened)}; {min_lines} are needed)"
    if np.ptp(screened) == 0:
        return "its response is constant"
    return None


def report_skips(skips: Sequence[Skip], kept: Sized) -> None:
    """Warn of what was skipped or, if nothing is left, refuse."""
    reasons = "; ".join(f"{what}: {reason}" for what, reason in skips[:5])
    reasons += f"; and {len(skips) - 5} more" if len(skips) > 5 else ""
    if not kept:
        raise ValueError(f"Nothing can be used. {reasons}.")
    if skips:
        warnings.warn(f"Skipped {reasons}.", stacklevel=4)


def skip_table(skips: Sequence[Skip], what: str = "drug") -> pd.DataFrame:
    return pd.DataFrame(skips, columns=[what, "reason"], dtype=object)
