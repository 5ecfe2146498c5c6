import gzip

import numpy as np
import pandas as pd
import pytest
from support.studies import assert_same

from pgxbridge.io import read_matrix

CLEAN = "line,TP53,NQO1,BRAF\nA375,1.5,-0.25,3\nHeLa,0.125,,4\n697,2,7.5,5\n"
FORMS = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title and empty rows": "My screen,,,\nSaved,2024,,\n\n"
    + CLEAN.replace("\nHeLa", "\n,,,\nHeLa")
    + "\n\n",
    "spaces": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "NA": CLEAN.replace(",,", ",NA,"),
    "total": CLEAN + "TOTAL:,3.625,7.25,12\n",
    "repeated header": CLEAN.replace("697", "line,TP53,NQO1,BRAF\n697"),
    "R row names": CLEAN.removeprefix("line,"),
    "row numbers": ",line,TP53,NQO1,BRAF\n0,A375,1.5,-0.25,3\n1,HeLa,0.125,,4\n2,697,2,7.5,5\n",
    "genes in rows": ",A375,HeLa,697\nTP53,1.5,0.125,2\nNQO1,-0.25,,7.5\nBRAF,3,4,5\n",
}
EXPECTED = pd.DataFrame(
    [[1.5, -0.25, 3], [0.125, np.nan, 4], [2, 7.5, 5]],
    index=["A375", "HeLa", "697"],
    columns=["TP53", "NQO1", "BRAF"],
).astype(float)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same(write, form):
    assert_same(read_matrix(write(FORMS[form])).to_df(), EXPECTED)


def test_gzip_and_workbooks_read_the_same(write, tmp_path):
    EXPECTED.to_excel(
        tmp_path / "table.xlsx", startrow=2, startcol=1, index_label="line", engine="xlsxwriter"
    )
    for path in (tmp_path / "table.xlsx", write(gzip.compress(CLEAN.encode()), "table.csv.gz")):
        assert_same(read_matrix(path).to_df(), EXPECTED)


def test_ids_are_recognised_and_are_text(write):
    study = read_matrix(write("id,ENSG00000141510.7,HLA.A,mystery\n683665,1,2,3\n683667.0,4,5,6\n"))
    assert list(study.var_names) == ["TP53", "HLA.A", "mystery"]
    assert list(study.var["entrez_id"][:2]) == ["7157", "3105"]
    assert study.var["ensembl_id"].iloc[0] == "ENSG00000141510"
    assert list(study.obs["cosmic_id"]) == ["683665", "683667"]


def test_unknown_genes_in_rows(write):
    assert list(read_matrix(write("gene,a,b\ng1,1,2\n")).obs_names) == ["a", "b"]
    assert list(read_matrix(write("x,a,b\ng1,1,2\n"), genes_in_rows=True).obs_names) == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no table"),
        ("line,TP53\n", "has no table"),
        ("A375,1.5,2.5\nHeLa,0.5,1.5\n", "has no header"),
        (CLEAN.replace("BRAF", "TP53"), "duplicate column names: 'TP53'"),
        (CLEAN.replace("HeLa", "A375"), "duplicate row names: 'A375'"),
        (CLEAN.replace("7.5", "high"), "line 4, column 'NQO1': 'high' is not a number"),
        (CLEAN.removesuffix(",5\n"), "line 4: 3 cells"),
        ("line;TP53\nA375;1,234\nHeLa;5,678\n", "decimal comma or a thousands separator"),
        ("line;TP53\nA375;1,25\nHeLa;5.678\n", "decimal comma or a thousands separator"),
        ("line,g\n" + "".join(f"l{i},1\n" for i in range(40)) + "last,1,2\n", "line 42: 3 cells"),
        (CLEAN.replace("HeLa", "HéLa").encode("latin-1"), "not UTF-8"),
    ],
)
def test_refusals_name_the_cause(write, content, message):
    with pytest.raises(ValueError, match=message):
        read_matrix(write(content))


@pytest.mark.parametrize("name", ["table.csv.gz", "table.xlsx"])
def test_a_damaged_file_is_named(write, name):
    with pytest.raises(ValueError, match="damaged"):
        read_matrix(write(gzip.compress(CLEAN.encode())[:-12], name))
