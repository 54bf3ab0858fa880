"""The parser on real saved pages, against answers that it did not produce."""

import json

import pytest

from spikerate.results.sources.vlr.crawl import _without_visitors
from spikerate.results.sources.vlr.markup import document
from spikerate.results.sources.vlr.pages import read_page
from spikerate.results.sources.vlr.saved import open_page


@pytest.fixture
def read(shared):
    return lambda name: read_page(open_page(shared / "vlr-pages" / f"{name}.html.gz"))


def map_facts(played):
    return {
        "game_id": played.game_id,
        "map": played.name,
        "picked_by": played.picked_by,
        "score": list(played.score),
        "rounds": [sides._asdict() for sides in played.sides],
        "team1_start_side": played.team1_start_side,
        "round_winners": "".join(str(round_.winner) for round_ in played.rounds),
        "team1_side_by_round": "".join(round_.team1_side[0].upper() for round_ in played.rounds),
        "players": [
            [
                {"id": int(line.player_id), "name": line.player, "agent": line.agent}
                for line in played.box_scores
                if line.team == team
            ]
            for team in (1, 2)
        ],
    }


def facts(match):
    return {
        "match_id": match.match_id,
        "utc": f"{match.played_at.isoformat()}Z",
        "event_id": match.event_id,
        "event_name": match.event,
        "stage": match.stage,
        "patch": match.patch,
        "format": match.format,
        "best_of": match.best_of,
        "teams": [
            dict(zip(("id", "name", "short_name", "tag"), t, strict=True)) for t in match.teams
        ],
        "score": list(match.score),
        "veto": [dict(zip(("action", "team", "tag", "map"), s, strict=True)) for s in match.veto],
        "unplayed_game_ids": list(match.unplayed_game_ids),
        "maps": [map_facts(played) for played in match.maps] or None,
    }


def test_every_expected_answer_before_and_after_caching(shared):
    expected = json.loads((shared / "vlr-pages" / "expected.json").read_bytes())
    assert len(expected) == 13
    for name, answer in expected.items():
        del answer["data_utc_ts"]  # The raw attribute behind `utc`.
        page = open_page(shared / "vlr-pages" / name)
        assert facts(read_page(page)) == answer, name
        assert read_page(document(_without_visitors(page))) == read_page(page), name


def test_box_scores_in_both_layouts(read):
    assert read("match/297053").maps[0].box_scores[0][4:] == (1.14, 230, 132, 14, 13, 7)
    assert read("match/707486").maps[0].box_scores[0][4:] == (1.74, 313, 198, 28, 10, 0)


def test_the_later_score_wrapper(read):
    match = read("fragment/542272_header_sp-hide")
    assert (match.score, match.played_at) == ((3, 2), read("match/542272").played_at)


def test_lists(read):
    assert len(read("event_matches/2539").matches) == 192
    assert read("event/2863")[:3] == ("event", 2863, "VCT 2026: EMEA Stage 1")
    assert read("results/2026-06-21_p2")[-2:] == (2, 651)
    assert read("events/vct_p1").events[0] == (2682, "VCT 2026: Americas Kickoff", "upcoming")
    assert read("upcoming/2026-06-07_p1").matches[0].status == "upcoming"
    assert {row.status for row in read("team_matches/799_p2").matches} == {"completed", "forfeited"}
    assert read("team_matches/624_past_end").matches == ()


def test_only_finished_overviews_are_stored(cli, shared):
    done = cli("scrape", "--saved", shared / "vlr-pages", "--dataset", "all", "--json").json
    assert (done["added"], len(done["problems"])) == (25, 25)
    assert not [problem for problem in done["problems"] if "Not understood" in problem]


def test_matches_in_the_snapshot_are_not_added_again(cli, shared, vct):
    done = cli("scrape", "--saved", shared / "vlr-pages" / "match", "--dry-run", "--json").json
    assert (done["added"], done["repeated"]) == (17, 8)
