"""How soon the command line answers, and how soon it refuses a file that is past its limits."""

import gzip

from benchmarks.harness import here, run, spikerate, target


def measure():
    predict = ("predict", "FNATIC", "NRG", "--map", "Lotus")
    spikerate(*predict)
    rows = []
    for what, arguments, most in (("`--help`", ["--help"], 0.3), ("`predict`", predict, 1.5)):
        seconds = min(spikerate(*arguments).seconds for _ in range(5))
        rows.append(target(what, f"{seconds:.2f} s", "", f"{most} s", seconds <= most))

    (bomb := here() / "bomb.gz").write_bytes(gzip.compress(b"a,b,1\n" * 10_000_000) * 50)
    (tall := here() / "tall.csv").write_bytes(b"team1,team2,winner\n" + b"a,b,1\n" * 15_000_000)
    for what, arguments in (
        ("3 GB unpacked, `import`", ["import", bomb]),
        ("3 GB unpacked, `games`", ["games", "rate", bomb, "--system", "elo"]),
        ("15 million rows, `import`", ["import", tall]),
    ):
        seconds, megabytes, *_ = run("-m", "spikerate", *arguments, status=2)
        cost = f"{seconds:.1f} s, {megabytes:.0f} MB"
        rows.append(
            target(f"Refusing {what}", cost, "", "5 s, 1 GB", seconds < 5 and megabytes < 1000)
        )
    yield "Commands", rows
