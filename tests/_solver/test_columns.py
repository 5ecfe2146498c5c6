import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.stats import rankdata

from pgxbridge._solver.columns import centred_ranks, moments

tied_tables = arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=9), elements=st.integers(-3, 3))


@given(tied_tables)
def test_ranks_are_scipys(table):
    np.testing.assert_array_equal(centred_ranks(table), rankdata(table, axis=1) - (table.shape[1] + 1) / 2)


@given(tied_tables)
def test_moments_survive_a_large_offset(table):
    rows = np.arange(0, len(table), 2)
    mean, sd = moments(table + 1e9, rows)
    np.testing.assert_allclose(mean - 1e9, table[rows].mean(axis=0), atol=1e-6)
    np.testing.assert_allclose(sd, table[rows].std(axis=0), atol=1e-12)


def test_a_constant_column_has_no_spread_at_all():
    assert moments(np.full((7, 1), 0.1), np.arange(7))[1] == 0
