import pytest

from pgxbridge.io import read_alterations


def test_gdsc_columns_get_the_contracts_names(write):
    header = (
        'COSMIC_ID,TISSUE_FACTOR,BRAF_mut,gain_r1_(MYC),"gain_r2_(CDK12,ERBB2)","loss_r3, loss_r4",EGFR_cnv'
    )
    study = read_alterations(write(f"{header},loss_r5_(RB1),loss_r6_(RB1)\n683665,skin,1,0,1,0,2.5,0,1\n"))
    names = ["BRAF_mut", "MYC_amp", "CDK12,ERBB2_amp", "r3_del", "EGFR_cnv", "RB1_r5_del", "RB1_r6_del"]
    assert list(study.var_names) == names
    assert list(study.var["kind"][:5]) == ["mutation", "amplification", "amplification", "deletion", "cnv"]
    assert study.X.tolist() == [[1, 0, 1, 0, 2.5, 0, 1]]
    assert study.obs.loc["683665", "tissue"] == "skin"


@pytest.mark.parametrize(("column", "message"), [("BRAF", "what kind"), ("BRAF_mut", "must hold 0 or 1")])
def test_refusals_name_the_cause(write, column, message):
    with pytest.raises(ValueError, match=message):
        read_alterations(write(f"line,{column}\nA375,2\n"))
