"""Facts about the pro scene that results do not carry: names, tags and the founding leagues."""

from datetime import datetime

FORMER_NAMES: dict[str, tuple[str, ...]] = {
    "KIWOOM DRX": ("DRX",),
    "GIANTX": ("Giants Gaming", "Giants"),
    "FULL SENSE": ("Talon Esports", "Talon"),
    "Eternal Fire": ("ULF Esports",),
    "KOI": ("Movistar KOI",),
    "KRÜ Esports": ("VISA KRÜ", "VISA KRÜ Esports", "KRÜ"),
    "JDG Esports": ("JD Gaming", "JD Mall JDG Esports", "JD Mall JDG Esports (JD Gaming)"),
    "Bilibili Gaming": ("Guangzhou Huadu Bilibili Gaming",),
    "Titan Esports Club": ("Wuxi Titan Esports Club",),
    "Xi Lai Gaming": ("XLG Esports",),
    "Natus Vincere": ("NAVI",),
    "NRG": ("NRG Esports",),
    "LEVIATÁN": ("Leviatán Esports",),
    "FURIA": ("FURIA Esports",),
    "BLEED": ("Bleed Esports",),
    "Nongshim RedForce": ("Sin Prisa Gaming",),
}
"""Other names of one team. They join results, so only unmistakable ones belong here."""

GIVEN_UP: dict[str, datetime] = {
    **dict.fromkeys(["Giants Gaming", "Giants"], datetime(2024, 2, 1)),
    **dict.fromkeys(["Talon Esports", "Talon"], datetime(2026, 1, 1)),
    "ULF Esports": datetime(2026, 5, 1),
    "Sin Prisa Gaming": datetime(2024, 12, 1),
}
"""After these days, a former name means someone else."""

LEAGUES_BEGAN = datetime(2023, 1, 1)

REFOUNDED = ("G2 Esports", "FunPlus Phoenix")
"""Before the leagues, these were the names of other teams, on another continent."""

PLACES = {
    "Americas": r"america|brazil|latam",
    "EMEA": r"emea|europe|turkey|türkiye|\bCIS\b|arabia|\bMENA\b",
    "Pacific": r"pacific|asia|\bSEA\b|\bAPAC\b|japan|korea|indonesia|philippines|malaysia|thailand"
    r"|vietnam|hong kong|oceania|conquerors|skyesports",
    "China": r"china",
}
"""Words in the name of an event before the leagues, under the league that now covers the place."""

TAGS: dict[str, str] = {
    "100T": "100 Thieves", "2G": "2Game Esports", "AG": "All Gamers", "APK": "Apeks",
    "ASE": "Attacking Soul Esports", "BBL": "BBL Esports", "BLD": "BLEED",
    "BLG": "Bilibili Gaming", "BME": "BOOM Esports", "C9": "Cloud9", "DFM": "DetonatioN FocusMe",
    "DRG": "Dragon Ranger Gaming", "EDG": "EDward Gaming", "EF": "Eternal Fire",
    "EG": "Evil Geniuses", "FNC": "FNATIC", "FPX": "FunPlus Phoenix", "FS": "FULL SENSE",
    "FUR": "FURIA", "FUT": "FUT Esports", "G2": "G2 Esports", "GE": "Global Esports",
    "GEN": "Gen.G", "GIA": "GIANTX", "GX": "GIANTX", "JDG": "JDG Esports", "KC": "Karmine Corp",
    "KRX": "KIWOOM DRX", "LEV": "LEVIATÁN", "M8": "Gentle Mates", "MKOI": "KOI",
    "NOVA": "Nova Esports", "NS": "Nongshim RedForce", "PCF": "PCIFIC Esports",
    "PRX": "Paper Rex", "RRQ": "Rex Regum Qeon", "SEN": "Sentinels", "TE": "Trace Esports",
    "TEC": "Titan Esports Club", "TH": "Team Heretics", "TL": "Team Liquid", "TLN": "FULL SENSE",
    "TS": "Team Secret", "TYL": "TYLOO", "ULF": "Eternal Fire", "VIT": "Team Vitality",
    "VL": "VARREL", "WOL": "Wolves Esports", "XLG": "Xi Lai Gaming", "ZETA": "ZETA DIVISION",
}  # fmt: skip
"""Tags find a team in a search. They never join results: anyone's team may be called TS."""

LEAGUES_2023: dict[str, tuple[str, ...]] = {
    "Americas": (
        "100 Thieves", "Cloud9", "Evil Geniuses", "FURIA", "KRÜ Esports", "LEVIATÁN", "LOUD",
        "MIBR", "NRG", "Sentinels",
    ),
    "EMEA": (
        "BBL Esports", "FNATIC", "FUT Esports", "GIANTX", "Karmine Corp", "KOI", "Natus Vincere",
        "Team Heretics", "Team Liquid", "Team Vitality",
    ),
    "Pacific": (
        "DetonatioN FocusMe", "KIWOOM DRX", "Gen.G", "Global Esports", "Paper Rex",
        "Rex Regum Qeon", "T1", "FULL SENSE", "Team Secret", "ZETA DIVISION",
    ),
}  # fmt: skip
"""The 30 partner teams, which were placed in their leagues before any of them played in 2023."""

CHINA_AT_LOCK_IN = ("EDward Gaming", "FunPlus Phoenix")

MAPS = (
    "Abyss", "Ascent", "Bind", "Breeze", "Corrode", "Fracture", "Haven", "Icebox", "Lotus",
    "Pearl", "Split", "Summit", "Sunset",
)  # fmt: skip
REGIONS = ("Americas", "EMEA", "Pacific", "China")
"""Usual spellings only. Other maps and regions work without being listed."""
