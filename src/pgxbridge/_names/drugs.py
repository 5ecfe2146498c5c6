"""Drug keys and synonyms."""

import re
from collections.abc import Mapping

from .text import bare

# Development codes and generic names of the drugs in GDSC release 5 and CCLE. Case and punctuation are
# ignored. Drugs that only share a target (irinotecan, camptothecin) do not belong here.
_SYNONYMS = (
    ("afatinib", "BIBW2992"),
    ("AEW541", "NVP-AEW541"),
    ("avagacestat", "BMS-708163"),
    ("crizotinib", "PF-02341066", "PF-2341066"),
    ("dacinostat", "LAQ824"),
    ("dactolisib", "NVP-BEZ235", "BEZ235"),
    ("dasatinib", "BMS-354825"),
    ("doramapimod", "BIRB 0796", "BIRB 796"),
    ("dovitinib", "TKI258"),
    ("entinostat", "MS-275"),
    ("erlotinib", "OSI-774"),
    ("gefitinib", "ZD1839"),
    ("imatinib", "STI-571"),
    ("lapatinib", "GW572016"),
    ("lestaurtinib", "CEP-701"),
    ("linsitinib", "OSI-906"),
    ("luminespib", "AUY922", "NVP-AUY922"),
    ("midostaurin", "PKC412"),
    ("mirdametinib", "PD-0325901"),
    ("motesanib", "AMG-706"),
    ("navitoclax", "ABT-263"),
    ("nilotinib", "AMN107"),
    # Nutlin-3a is the active enantiomer of Nutlin-3. The studies are conventionally compared on them.
    ("Nutlin-3a", "Nutlin-3"),
    ("olaparib", "AZD-2281"),
    ("paclitaxel", "Taxol"),
    ("palbociclib", "PD-0332991"),
    ("panobinostat", "LBH589"),
    ("pictilisib", "GDC-0941"),
    ("ponatinib", "AP-24534"),
    ("refametinib", "RDEA119"),
    ("rucaparib", "AG-014699"),
    ("saracatinib", "AZD0530"),
    ("seliciclib", "roscovitine"),
    ("selumetinib", "AZD6244"),
    ("serdemetan", "JNJ-26854165"),
    ("sirolimus", "rapamycin"),
    ("sorafenib", "BAY 43-9006"),
    ("TAE684", "NVP-TAE684"),
    ("tanespimycin", "17-AAG"),
    ("tozasertib", "VX-680"),
    ("tretinoin", "ATRA"),
    ("vandetanib", "ZD-6474"),
    ("veliparib", "ABT-888"),
    ("vismodegib", "GDC-0449"),
    ("vorinostat", "SAHA"),
)
_COMPOUND = {bare(name): bare(names[0]) for names in _SYNONYMS for name in names}
_SCREEN_SUFFIX = re.compile(r" \(id [^()]+\)$")


def drug_key(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")


def screen_name(name: str, source_id: str) -> str:
    """The name of one of several screens of a drug."""
    return f"{name} (id {source_id})"


def find_drug(name: str, names_by_key: Mapping[str, str]) -> list[str]:
    """The keys that `name` can mean: its own key, or else every screen of that compound."""
    if name in names_by_key:
        return [name]
    same_name = [key for key, known in names_by_key.items() if drug_key(name) in (key, drug_key(known))]
    return same_name or [key for key, known in names_by_key.items() if _compound(known) == _compound(name)]


def _compound(name: str) -> str:
    spelling = bare(_SCREEN_SUFFIX.sub("", name))
    return _COMPOUND.get(spelling, spelling)
