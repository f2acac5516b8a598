"""On what terms Kanripo's texts may be used."""

KANRIPO_LICENCE = "CC BY-SA 4.0 (Kanseki Repository)"
CBETA_LICENCE = "Non-commercial use only (CBETA)"
_SOURCE = "Text from the Kanseki Repository (https://www.kanripo.org/)"
KANRIPO_CREDITS = {
    KANRIPO_LICENCE: f"{_SOURCE}, under CC BY-SA 4.0.",
    CBETA_LICENCE: f"{_SOURCE}. It derives from CBETA, and is for non-commercial use only.",
}
_BUDDHIST = "KR6"


def kanripo_licence(work: str, witness: str, stated: str) -> str:
    """Not every file that derives from CBETA says so."""
    is_cbetas = witness.partition("@")[0] in ("CBETA", "T") or (witness == "master" and not stated)
    return CBETA_LICENCE if is_cbetas and work.startswith(_BUDDHIST) else stated or KANRIPO_LICENCE
