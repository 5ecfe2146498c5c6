"""Units of IC50."""

from collections.abc import Callable

import numpy as np

from .._names.text import bare, listing

TO_MICROMOLAR: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "uM": lambda value: value,
    "nM": lambda value: value / 1e3,
    "M": lambda value: value * 1e6,
    "ln_uM": np.exp,
    "log10_uM": lambda value: 10.0**value,
    "pIC50": lambda value: 10.0 ** (6 - value),
}
# The units that a header allows, by its spelling without case or punctuation.
_HEADERS = {
    "ic50": tuple(TO_MICROMOLAR),
    "ic50um": ("uM",),
    "ic50nm": ("nM",),
    "ic50m": ("M",),
    "pic50": ("pIC50",),
    "lnic50": ("ln_uM",),
    "lnic50um": ("ln_uM",),
    "logic50": ("ln_uM", "log10_uM"),
    "logic50um": ("ln_uM", "log10_uM"),
    "log10ic50": ("log10_uM",),
    "log10ic50um": ("log10_uM",),
}


def units_allowed(header: str) -> tuple[str, ...]:
    """The units that an IC50 column with this header can be in; none, if it is no such column."""
    return _HEADERS.get(bare(header).replace("\N{GREEK SMALL LETTER MU}", "u"), ())


def check_unit(file_name: str, unit: str | None, header: str = "IC50") -> str:
    if unit is None or unit not in TO_MICROMOLAR:
        problem = "Say what unit its IC50s are in" if unit is None else f"{unit!r} is no unit"
        raise ValueError(f"{file_name}: {problem}. Pass unit= as one of {listing(TO_MICROMOLAR)}.")
    if unit not in (allowed := units_allowed(header)):
        raise ValueError(f"{file_name}: column {header!r} is not in {unit}. Pass unit={listing(allowed)}.")
    return unit
