"""Comparing names and quoting them in messages."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

_PUNCTUATION = re.compile(r"[\W_]+")


def bare(name: str) -> str:
    """A name without case, spaces or punctuation."""
    return _PUNCTUATION.sub("", name).casefold()


def listing(names: Iterable[object], most: int = 6) -> str:
    quoted = [repr(str(name)) for name in names]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known names or, failing that, the first few."""
    by_bare = {bare(candidate): candidate for candidate in known}
    close = get_close_matches(bare(name), by_bare)
    if close:
        return f"Did you mean {listing(by_bare[match] for match in close)}?"
    return f"Choose from {listing(by_bare.values(), 12)}."
