from pathlib import Path

import numpy as np

import pgxbridge as pgx


def test_the_examples_hold_real_biology():
    gdsc, ccle = pgx.datasets.gdsc_example(), pgx.datasets.ccle_example()
    assert gdsc.var["kind"].value_counts()[["expression", "mutation"]].tolist() == [1500, 270]
    assert (gdsc.n_obs, len(gdsc.uns["drugs"]), len(ccle.uns["drugs"])) == (663, 20, 24)
    sensitivity = pgx.get.sensitivity(gdsc)["plx4720"].groupby(gdsc.to_df()["BRAF_mut"]).median()
    assert sensitivity[1] > sensitivity[0] + 0.5
    for study in (gdsc, ccle):
        assert pgx.get.sensitivity(study)["17_aag"].corr(study.to_df()["NQO1"]) > 0.3
    capped = ccle.obsm["censored"]["erlotinib"] == 1
    assert capped.mean() > 0.5
    np.testing.assert_allclose(ccle.obs["ic50_erlotinib"][capped], 8)


def test_bundled_data_is_at_most_5_mb():
    assert 1e6 < sum(file.stat().st_size for file in Path(pgx.__file__).parent.rglob("*.gz")) <= 5e6
