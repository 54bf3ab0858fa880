import contextlib

from hypothesis import given, settings

from mangling import mangled
from spikerate import SpikerateError
from spikerate.forecast.match_list import forecast_fixtures
from spikerate.forecast.tournament.file import parse_tournament


def test_a_list_of_matches_works_around_bad_lines(small, cli, write):
    a, b = small.panel.teams[:2]
    lines = [
        f"{a} vs {b}, Bo5",
        "",
        f"{a}x vs. {b}",
        "nonsense",
        f"{b.lower()} v {a} (bo1)",
        f"{a},{b}",
    ]
    file = write("week.txt", "\r\n".join(lines).encode("utf-16"))
    printed = cli("predict", "--file", file, "--dataset", "small", "--json").json
    assert [(m["team1"], m["best_of"]) for m in printed["matches"]] == [(a, 5), (b, 1), (a, 3)]
    assert printed["matches"][0]["models"]["bayes"]["p"] == small.predict(a, b, best_of=5).bayes.p
    assert f"Nearest names: {a}" in printed["problems"][0]
    assert printed["problems"][1].startswith("Line 4")


def test_mangled_tournaments_and_match_lists_give_our_own_errors(small):
    forecaster, (a, b) = small.forecaster(), small.panel.teams[:2]
    stages = 'teams = [1, 2, 3, 4]\n[[stages]]\ntype = "round-robin"\ngroups = 2\nadvance = 1\n[[stages]]\ntype = "bracket"\n'

    @settings(max_examples=300)
    @given(
        mangled(
            [
                stages + "matches = [{ teams = [1, 2] }]",
                'format = "gsl"\nbest_of = 3\nteams = [1, 2, 3, 4]',
                f"{a} vs {b}, Bo3",
            ]
        )
    )
    def check(content):
        text = content.decode(errors="replace")
        assert all(0 < each.bayes.p < 1 for each in forecast_fixtures(forecaster, text).predictions)
        with contextlib.suppress(SpikerateError):
            assert parse_tournament(text).bracket().matches

    check()
