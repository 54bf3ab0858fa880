from itertools import permutations

import spikerate
from spikerate.forecast.match.match_list import forecast_fixtures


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


def test_numbers_times_and_dates_around_a_match_are_passed_over(write):
    rows = "team1,team2,score1,score2\n100 Thieves,Cloud 9,13,5\n9 Lives,Sun,13,7\nSun,Cloud 9,13,2"
    spikerate.import_results(write("names.csv", rows))
    league = spikerate.load("names")
    forms = {
        "{} vs {}": 3,
        "1. {} vs {}": 3,
        "12) {} - {} 18:00": 3,
        "- {} v {}, Bo5, 6:30 pm CEST": 5,
        "Sat 12 Jan, 18:00 UTC+2 | {} vs {} (Bo1)": 1,
        "Match 3: Bo5 {} vs {} at 6pm": 5,
        "2027-01-12\t18:00\t{}\t{}": 3,
        "{} 18:00 {}": 3,
    }
    pairs = list(permutations(["100 Thieves", "Cloud 9", "9 Lives", "Sun"], 2))
    lines = [form.format(*pair) for form in forms for pair in pairs]
    others = ["Cloud 9 vs Sun 2", "Cloud 9 vs Sun Academy 18:00"]
    found = forecast_fixtures(league.forecaster(), "\n".join(lines + others))
    read = [(each.team1, each.team2, each.best_of) for each in found.predictions]
    assert read == [(*pair, length) for length in forms.values() for pair in pairs]
    assert len(found.problems) == 2
