import pytest

from pgxbridge.pp import match_cell_lines

REFERENCE = ["A375", "NCI-H23", "T-T", "TT", "KM-H2", "786-0", "NCI-SNU-1", "PC-3", "PC_3"]


@pytest.mark.parametrize(
    ("query", "match", "how"),
    [
        ("a375", "A375", "exact"),
        ("NCIH23_LUNG", "NCI-H23", "name"),
        ("T-T", "T-T", "exact"),
        ("TT_OESOPHAGUS", None, "ambiguous"),
        ("KMH-2", None, "ambiguous"),
        ("PC3", None, "ambiguous"),
        ("786-O", None, "similar"),
        ("SNU1", None, "similar"),
        ("HeLa", None, "unmatched"),
    ],
)
def test_names(query, match, how):
    row = match_cell_lines([query], REFERENCE).astype(object).fillna("none").iloc[0]
    assert (row["query"], row["match"], row["how"]) == (query, match or "none", how)


def test_two_lines_never_take_one_match():
    assert list(match_cell_lines(["A-375", "A375_SKIN"], REFERENCE)["how"]) == ["ambiguous"] * 2


def test_missing_names_match_nothing():
    assert list(match_cell_lines([float("nan"), "", "?"], [float("nan"), "-"])["how"]) == ["unmatched"] * 3
