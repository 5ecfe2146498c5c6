"""Writing a bundled file so that the same table always gives the same bytes."""

from pathlib import Path

import pandas as pd

PACKAGE = Path(__file__).resolve().parents[1] / "src" / "pgxbridge"


def write(table: pd.DataFrame, relative_path: str, float_format: str | None = None) -> None:
    path = PACKAGE / relative_path
    table.to_csv(path, float_format=float_format, compression={"method": "gzip", "mtime": 0})
    print(f"{relative_path}: {table.shape[0]:,} x {table.shape[1]:,}, {path.stat().st_size:,} bytes")
