"""Results that a release wrote must open whole in every later one. Never regenerate these files."""

from pathlib import Path

import numpy as np

import pgxbridge as pgx


def test_format_1():
    study = pgx.io.read_h5ad(Path(__file__).with_name("results_format_1.h5ad"))
    performance, predictions = pgx.get.performance(study), pgx.get.predictions(study)
    assert performance.groupby("cohort")["n"].first().to_dict() == {"cv": 30, "common": 18, "new": 12}
    new = predictions.query("cohort == 'new' and model == 'single_gene'")
    np.testing.assert_allclose(new["observed"], pgx.get.sensitivity(study)["a"][18:])
    np.testing.assert_allclose(new["predicted"], study.obsm["predicted_single_gene"]["a"][18:])
    stored = performance.query("cohort == 'new' and model == 'single_gene'")["c_index"].item()
    assert stored == pgx.stats.concordance_index(new["observed"], new["predicted"]).estimate
    assert (pgx.get.comparison(study, "single_gene", "tissue")["difference"] > 0).tolist() == [True] * 3
