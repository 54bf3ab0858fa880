"""The shell steps of examples/publish.yml, run in a repository with a remote of its own."""

import json
import os
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest

import spikerate

WORKFLOW = (Path(__file__).resolve().parents[1] / "examples/publish.yml").read_text("utf-8")

pytestmark = pytest.mark.skipif(os.name == "nt" or not shutil.which("jq"), reason="needs bash, jq")


def shell(script, folder, **variables):
    environment = os.environ | {"RUNNER_TEMP": str(folder), "GIT_CONFIG_GLOBAL": os.devnull}
    command = ["bash", "-e", "-c", script]
    return subprocess.run(command, cwd=folder, env=environment | variables, capture_output=True)


def step(name):
    return textwrap.dedent(re.search(rf"(?s)name: {name}\n.*?run: \|\n(.*?)\n\n", WORKFLOW)[1])


def test_a_site_is_never_replaced_with_older_or_fewer_results(cli, write, tmp_path):
    spikerate.import_results(write("a.csv", "date,team1,team2,winner\n2026-03-05,A,B,A\n"))
    site = cli("publish", tmp_path / "site", "--dataset", "a", "--json").json
    assert (site["last_played"], site["maps"]) == ("2026-03-05", 1)
    for day, maps, force, published in [
        ("03-05", 10, "", True),
        ("03-05", 10, "", True),
        ("03-04", 11, "", False),
        ("03-06", 9, "false", False),
        ("03-06", 12, "", True),
        ("03-01", 5, "true", True),
    ]:
        results = {"last_played": f"2026-{day}", "maps": maps}
        write("site.json", json.dumps(site | results))
        ran = shell(step("Refuse older results"), tmp_path, FORCE=force)
        assert (ran.returncode == 0) == published, ran
        assert (json.loads((tmp_path / "published.json").read_bytes()) == results) == published


def test_a_run_with_nothing_new_commits_once_a_month(tmp_path):
    shell("git init --bare remote && git clone remote work", tmp_path)
    work = tmp_path / "work"
    start = (
        "echo 2020-01 > last-run.txt; git add .; git -c user.name=a -c user.email=a@b commit -m a"
    )
    assert shell(f"{start}; git push -u origin HEAD", work).returncode == 0
    assert [shell(step("Commit"), work).returncode for _ in range(2)] == [0, 0]
    assert shell("git rev-list --count --all", tmp_path / "remote").stdout.strip() == b"2"
