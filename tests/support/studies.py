"""Generated data."""

import numpy as np
import pandas as pd
from anndata import AnnData


def regression(n=80, p=120, seed=0):
    """Correlated features on unequal scales, of which the first four matter."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 3)) @ rng.normal(size=(3, p)) / 2
    y = 5 + X[:, :4] @ [1.0, -0.8, 0.6, 0.5][:p] + rng.normal(size=n)
    return X * rng.uniform(0.2, 5, p) + rng.normal(0, 10, p), y


def study(n=60, p=30, seed=0, prefix="line"):
    """Built by hand to the contract. Gene g0 makes lines sensitive to drug a, and g1 resistant to drug b."""
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(n, p))
    obs = pd.DataFrame(
        {
            "tissue": rng.choice(["skin", "lung", "blood"], n),
            "ic50_a": 10 ** (-scores[:, 0] + rng.normal(0, 0.3, n)),
            "ic50_b": 10 ** (scores[:, 1] + rng.normal(0, 0.3, n)),
        },
        index=[f"{prefix}{i}" for i in range(n)],
    )
    return AnnData(
        scores + np.linspace(4, 10, p), obs=obs, var=pd.DataFrame(index=[f"g{j}" for j in range(p)])
    )


def assert_same(one, other):
    """Two studies, or parts of them, hold the same values. How text is stored may differ."""
    if isinstance(one, AnnData):
        for slot in ("X", "obs", "var", "obsm", "uns"):
            assert_same(getattr(one, slot), getattr(other, slot))
    elif isinstance(one, pd.DataFrame):
        options = {"check_index_type": False, "check_column_type": False, "check_exact": True}
        pd.testing.assert_frame_equal(one.astype(object), other.astype(object), **options)
    elif hasattr(one, "keys"):
        assert set(one.keys()) == set(other.keys())
        for key in one:
            assert_same(one[key], other[key])
    else:
        np.testing.assert_array_equal(one, other)
