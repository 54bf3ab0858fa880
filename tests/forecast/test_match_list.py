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
