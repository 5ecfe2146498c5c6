import h5py
import numpy as np
import pytest
from scipy import sparse
from support import studies
from support.studies import assert_same

import pgxbridge as pgx


@pytest.mark.parametrize("models", [["mrmr"], ["mrmr", "tissue"]])
def test_every_result_survives_and_strings_are_plain(study, tmp_path, models):
    train, test = pgx.pp.harmonize(study, studies.study(seed=1, prefix="other"))
    predictor = pgx.tl.fit(train, models=models)
    pgx.tl.cross_validate(test, models=models, n_repeats=2)
    pgx.tl.validate(test, predictor)
    pgx.tl.predict(test, predictor)
    before, path = test.copy(), tmp_path / "study.h5ad"
    pgx.io.write_h5ad(test, path)
    assert_same(test, before)
    assert list(test.obs.dtypes) == list(before.obs.dtypes)
    assert_same(pgx.io.read_h5ad(path), before)
    assert_same(pgx.get.performance(pgx.io.read_h5ad(path)), pgx.get.performance(before))
    encodings = set()
    with h5py.File(path) as file:
        file.visititems(lambda _, item: encodings.add(item.attrs.get("encoding-type")))
    assert "string-array" in encodings
    assert not encodings & {"nullable-string-array", "null"}


def test_layers_raw_views_and_gappy_text_are_kept(study, tmp_path):
    study.layers["counts"], study.raw = sparse.csr_matrix(study.X), study
    study.obs["note"] = [None, "x"] * 30
    study.obs["ic50_a"] = study.obs["ic50_a"].astype("Float64")
    pgx.io.write_h5ad(study[:10], tmp_path / "study.h5ad")
    read = pgx.io.read_h5ad(tmp_path / "study.h5ad")
    np.testing.assert_array_equal(read.layers["counts"].toarray(), study.X[:10])
    np.testing.assert_array_equal(read.raw.X, study.X[:10])
    assert list(read.obs["ic50_a"]) == list(study.obs["ic50_a"][:10])
    assert list(read.obs["note"].isna()[:2]) == [True, False]


def test_a_failed_write_leaves_the_old_file(study, write):
    path = write("precious", "study.h5ad")
    study.uns["unwritable"] = object()
    with pytest.raises(Exception, match="object"):
        pgx.io.write_h5ad(study, path)
    assert path.read_text() == "precious"
    assert list(path.parent.iterdir()) == [path]
