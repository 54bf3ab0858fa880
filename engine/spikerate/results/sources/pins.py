"""The files of the pinned snapshot and their SHA-256 sums."""

ORIGIN = "https://raw.githubusercontent.com"

_ANALYSIS = "araise3/vct-2026-data-analysis"
_LATEST = f"{_ANALYSIS}/b1d073fb776c48e5106e3da3b2d8d0753730887c/public/data"
_EARLIER = f"{_ANALYSIS}/9dabe1cb30e34085d995e732a284523b0c8dbee1/public/data"
_TOTALS = f"{_ANALYSIS}/19b798abb35e510c54894d09de773f8423ee701b/public/data"
_BOBO = "bes57/Bobo.GG/a42dbe43ef98455dd4c912636e92d78e80ffa8e3/data/maps"

RESULTS = f"{_LATEST}/match_results.json"
SIDES = f"{_LATEST}/team_map_detail.json"
PATCH_NOTES = f"{_LATEST}/patch_notes.json"
ROSTERS = f"{_LATEST}/liquipedia_rosters.json"
ROSTERS_SHA256 = "eef7a9487fccb1686b342bd9be96d256710e9226aae422f50af0dde0efeaabbb"
VETOES = f"{_EARLIER}/match_results.json"

_PLAYER_FILES = {
    "2023_champions": "a3753f5c6c756a2f9cb8d9971ebd747f46012de10f26830954292b9a0ac96329",
    "2023_league": "3d8dd2cfb05586fad421f64bad450327f99db0c0e3043161895f6ee2a2f06588",
    "2023_lock_in": "e0fef5e2291138da96ba20df7662d3450387776dd385fbeedad9a5b1e6fe8494",
    "2023_masters_tokyo": "dcedb3583a99efa27c0e59e0d0c1fc921e270e84eb01d65f7dde06bbe2e10d8d",
    "2024_champions": "6b4a0ea5c5e711a74c3105a9b479bee73e5cf13c9f02af2683650b9d2521b649",
    "2024_china_kickoff": "8feb3a94004aacc270ddb70f3536ca9a09609faed06723dfcc190d612e1b35e9",
    "2024_china_stage1": "27562de653c6fee03e607e6199e7030e6cd5312d7fc6844c6ab080416a466603",
    "2024_china_stage2": "6896c98e7549b5e32199d65ffe6698ec387374946ea0e8a295b93455f4e0fc58",
    "2024_kickoff": "dcfb253e96a37859080e0794ff4a189ae10ec79b2ba40153f2f4c52619bd3055",
    "2024_masters_madrid": "ff7fc152e264b8646756751b9cca40bbf0820d82c29c3c2a9c3599e4ca95a7d2",
    "2024_masters_shanghai": "bb91ee055e7ea803436077acbe9e052870ef7292c611898a761bc1a72524439e",
    "2024_stage1": "46205f02969d9a7c71611bd9a1bc5667b25ba33a104e458e5088fd41262241a0",
    "2024_stage2": "2980040e58718867acb7ce96edd795bbef72b0b416353949d9faac0b59ee16a6",
    "2025_champions": "86a0830d81675da228061f91a7cdbdfc2d5f0f9d3d11d9eebd59a6b8b4da5da0",
    "2025_china_kickoff": "58c5cc68f730c4eb1e4692a8c63ed454d27bb0d777bf6397717dfac317ee0ed6",
    "2025_china_stage1": "6b8e8b4886a5193d8598686f4b8f0b679ec854dfedf1ca99efd00f08fd57d839",
    "2025_china_stage2": "c77877d37d437bef4f982365d59379db96784302879e140fa1d48db641f1f853",
    "2025_kickoff": "939748e25203c239e67d63d948f97a4c90146eb6c4c84690927146593252030e",
    "2025_masters_bangkok": "72bdfb3fdb1b3b6c6ec447554d321b2cc2b7f71a6af2e0fb0e5e31d13790aedb",
    "2025_masters_toronto": "4e96281072b010c90b1587ccca5305348245a5312ef3e9b48354e78da4d239c1",
    "2025_stage1": "9ad44eb409fb9659a593f20f72c09022711d151f2ba0d0efd0bc4fdb4d4ec0c8",
    "2025_stage2": "50f259b342b957d315219aa63bca445c50ecd89c3c1301d02da4f15ad8c3419b",
    "2026_china_kickoff": "0992fb301fbb0b7086630f5b6f2247337e354b68c34d999ecdb22da917f537aa",
    "2026_kickoff": "14f2fed9ac94110bebecf1dbfe5a5739ab85b8e04fad71a2a9bea3efa076f730",
    "2026_masters_santiago": "c99fca198e2b6442131fae918ec379134690ead11e46c7740f533fe0f9105c8f",
    "2026_stage1": "ee91e87e93cf3a4ab81e42d2da882af769f749c2a69cf6980bc80005aaa743ea",
}
PLAYERS = {f"{_BOBO}/{name}.csv": sha256 for name, sha256 in _PLAYER_FILES.items()}

PUBLISHER = {
    RESULTS: "b6f32e03885b6e0723a253df5687571f7daec590d5514cc7c2bc1aef7c66e818",
    SIDES: "330ee6cb348ce3e4d584175c13316ac69ca06b3b27fce8ce1b705ee78ded50d1",
    PATCH_NOTES: "5fc3d1389c35aa0704c9a562dd1a81c613e4260ab9b5083a697e2681245ea2f6",
    f"{_LATEST}/event_meta.json": (
        "31ca4404429fb061597965398d599791d5563d10369a4b1d3b3217cf4a9ad170"
    ),
    f"{_LATEST}/match_duels.json": (
        "18d8c8c316acfb6a026e68701bf8b548db39af678ce10d467e1155dcbc1726f7"
    ),
    f"{_LATEST}/player_urls.json": (
        "f2a2de4af79f79ddbd1737eb908d8f418ae902fdc31f353c30413ddef1234617"
    ),
    f"{_TOTALS}/match_players.json": (
        "23f6d50af8f67dabce025de6fe37ff7614d423899b56ba2cd0d2829decffa03f"
    ),
}
CHECKSUMS = {
    **PUBLISHER,
    VETOES: "b62b563f734c77a6e0558b72c6b001f0643f64f0e1110a49af578e2a0cc2ea87",
    **PLAYERS,
}
