"""The two public studies, from the folder that PGXBRIDGE_TEST_DATA names."""

import os
from pathlib import Path

import pgxbridge as pgx


def folder():
    named = os.environ.get("PGXBRIDGE_TEST_DATA")
    return Path(named) if named and Path(named, "data").is_dir() else None


def gdsc():
    files = folder() / "data" / "gdsc"
    expression = pgx.io.read_matrix(files / "expression.csv.gz")
    study = pgx.pp.combine([expression, pgx.io.read_alterations(files / "genomic_features_v17.csv.gz")])
    pgx.pp.annotate_cell_lines(study, files / "Cell_Lines_Details.xlsx")
    pgx.pp.add_response(study, pgx.io.read_response(files / "ln_ic50_release5.csv", unit="ln_uM"))
    return study


def ccle(*, with_ids=True):
    files = folder() / "data" / "ccle"
    study = pgx.io.read_matrix(files / "expression.csv.gz")
    if with_ids:
        pgx.pp.annotate_cell_lines(study, files / "Model.csv")
    pgx.pp.add_response(study, pgx.io.read_response(files / "CCLE_NP24.2009_Drug_data_2015.02.24.csv"))
    return study


PAPER_DRUGS = [
    *("Erlotinib", "Lapatinib", "PHA-665752", "crizotinib", "TAE684", "Nilotinib", "AZD0530", "Sorafenib"),
    *("PD-0332991", "PLX4720", "PD-0325901", "AZD6244", "Nutlin-3", "17-AAG", "Paclitaxel", "Camptothecin"),
]
