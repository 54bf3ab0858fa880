"""The owner and a visitor, through a real nginx that has the configuration in the docs."""

import gzip
import os
import queue
import re
import shutil
import socket
import sys
import webbrowser
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx
import pytest

import app
import spikerate
from browsing import expect, free_port, new_page, owners_link, serving, settle, visit
from spikerate.dashboard import access, gate, server
from visiting import attempted, opened

ROOT = Path(app.__file__).parent
NAME = "stats.example.org"  # which the tests' browser takes to be 127.0.0.1
RESULTS = "date,map,team1,team2,score1,score2,kind\n2025-03-01,Bind,Otters,Herons,13,9,\n"
RESULTS += "2025-03-02,Haven,Foxes,Otters,13,6,\n2025-03-03,Bind,Foxes,SecretPartner,2,13,scrim\n"


def store(folder, *names):
    folder.mkdir(exist_ok=True)
    (folder / "secret sheet.csv").write_text(RESULTS, encoding="utf-8")
    for name in names:
        spikerate.import_results(folder / "secret sheet.csv", name)


@contextmanager
def nginx(folder, port, upstream):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        pytest.skip("needs nginx")
    docs = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
    [block] = re.findall("```nginx\n(.*?)```", docs, re.DOTALL)
    block = block.replace("listen 80;", f"listen 127.0.0.1:{port};").replace(
        ":8501", f":{upstream}"
    )
    paths = (f"{n}_temp_path {n};" for n in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\n"
        f"http {{ access_log access.log; {' '.join(paths)}\n{block} }}",
        encoding="utf-8",
    )
    command = [program, "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"]
    with serving(folder / "nginx.log", command=lambda _: command, port=port):
        yield


@pytest.fixture(scope="module")
def hosted(tmp_path_factory, share_cache):
    folder, port = share_cache(tmp_path_factory.mktemp("hosted")), free_port()
    url = f"http://{NAME}:{port}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPIKERATE_HOME", str(folder))
        store(folder, "club", "cup", "unlisted")
    options = "--dataset=club", "--dataset=cup", f"--public-url={url}"
    with (
        serving(folder / "log", *options, env={"SPIKERATE_HOME": str(folder)}) as (_, direct),
        nginx(folder, port, urlsplit(direct).port),
    ):
        link, proxy = owners_link(folder / "log"), f"http://127.0.0.1:{port}"
        yield SimpleNamespace(folder=folder, url=url, link=link, proxy=proxy, direct=direct)
    assert "Traceback" not in (folder / "log").read_text(encoding="utf-8")


@pytest.fixture
def page(browser):
    page = new_page(browser)
    yield page
    page.context.close()


def test_the_link_unlocks_a_browser_for_good_and_leaves_the_address(hosted, page):
    key = hosted.link.partition("=")[2]
    assert hosted.link.startswith(hosted.url)
    visit(page, f"{hosted.url}/data?key={key}&dataset=unlisted&part=Changes", "holds 3 maps", False)
    assert page.url == f"{hosted.url}/data?dataset=unlisted&part=Changes"
    assert key not in page.content() + page.evaluate("document.cookie")
    assert key not in (hosted.folder / "access.log").read_text(encoding="utf-8")
    [cookie] = [each for each in page.context.cookies() if each["value"] == key]
    assert cookie["expires"] > 0, "it outlasts the browser's session"

    visit(page, f"{hosted.url}/data?dataset=unlisted&part=Changes", "secret sheet.csv", False)
    page.locator(".st-key-undo_1 button").first.click()
    page.get_by_role("button", name="Undo change 1").click()
    settle(page, "unlisted holds no results")


def test_a_visitor_sees_official_results_of_the_served_datasets(hosted, page):
    address = f"{hosted.url}/data?key=wrong&dataset=unlisted&part=Results"
    visit(page, address, "club holds 2 maps", owner=False)
    assert "key" not in page.url
    expect(page.get_by_role("tab")).to_have_text(["Fits", "Results"])
    expect(page.get_by_test_id("stDataFrame")).to_contain_text("Herons")
    assert "secret" not in page.inner_html("body").lower()
    page.locator(".st-key-dataset input").click()
    expect(page.get_by_role("option")).to_have_text(["club", "cup"])


def test_the_server_caps_a_visitors_uploads(hosted, page, write):
    visit(page, f"{hosted.url}/rating-systems?games=Your+file", owner=False)
    expect(page.get_by_test_id("stFileUploader")).to_contain_text("5MB")
    packed = write("games.csv.gz", gzip.compress(b"winner,loser\n" + b"Ann,Bo\n" * 3_000_000))
    with page.expect_request(lambda request: request.method == "PUT") as sent:
        page.locator("input[type=file]").set_input_files(packed)
    expect(page.get_by_test_id("stMain")).to_contain_text("holds more than 20 MB")

    path, token = urlsplit(sent.value.url).path, sent.value.headers["x-xsrftoken"]
    cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
    with httpx.Client(
        base_url=hosted.proxy, cookies=cookies, headers={"X-Xsrftoken": token}, trust_env=False
    ) as client:

        def put(name, megabytes):
            files = {"file": ("games.csv", b"x" * megabytes * 10**6)}
            return client.put(path + name, files=files, timeout=120).status_code

        assert put("large", 6) == 413
        assert client.put(hosted.direct + path, content=iter([b"of no size"])).status_code == 413
        assert [put(str(n), 5) for n in range(5)] == [204] * 4 + [413]
        client.delete(path + "0")
        assert put("again", 5) == 204
        client.get("/?" + urlsplit(hosted.link).query)
        assert put("large", 6) == 204, "the owner has no such cap"


def test_streamlit_run_prints_the_link_that_the_home_already_had(home):
    store(home, "club")
    key = access.key()

    def command(port):
        options = f"--server.port={port}", "--server.headless=true"
        return [sys.executable, "-m", "streamlit", "run", app.__file__, *options]

    with serving(home / "log", command=command) as (_, url):
        answer = httpx.get(f"{url}/?key={key}", trust_env=False, timeout=120)
    assert owners_link(home / "log") == f"{url}/?key={key}"
    assert (answer.headers["location"], list(answer.cookies.values())) == ("./", [key])
    assert os.name == "nt" or (home / "data/owner.key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("content", [b"", b"00", b"\xff" * 48])
def test_a_damaged_key_is_replaced_and_admits_no_one(home, content):
    (home / "data").mkdir()
    (home / "data/owner.key").write_bytes(content)
    assert not access.admits({}) and not access.is_key(content.decode("latin-1"))
    assert access.is_key((home / "data/owner.key").read_text(encoding="ascii"))


def test_serve_gives_the_owners_link(home, cli, monkeypatch):
    store(home, "club")
    monkeypatch.setattr("spikerate.dashboard.server.run", lambda *_, **__: None)
    found = cli("serve", "--dataset=club", "--json").json
    assert found["url"] == f"{found['public_url']}/?key={access.key()}"
    assert "with no path" in cli("serve", "--public-url", f"https://{NAME}/stats").err
    assert "no dataset 'cpu'" in cli("serve", "--dataset=club", "--dataset=cpu").err


def test_unless_it_is_named_no_dataset_of_the_users_is_served(home, monkeypatch):
    store(home, "club")
    monkeypatch.setattr(gate.Gate, "standing", True)
    [error] = attempted("rankings", dataset="club").error
    assert "No dataset is served" in error.value
    monkeypatch.setenv(access.ALLOW_WRITES, "1")
    assert not opened("data", part="Changes").button(key="delete_dataset").disabled


def test_the_browser_is_opened_unlocked(monkeypatch):
    links = queue.Queue()
    monkeypatch.setattr(webbrowser, "open", links.put)
    with socket.create_server(("127.0.0.1", 0)) as listening:
        address = server.Address(*listening.getsockname())
        server._prepare(address, "none", browser=True)
    assert links.get(timeout=60) == f"{address.url}/?key={access.key()}"


def test_the_address_of_a_whole_tournament_passes_the_proxy(hosted):
    answer = httpx.get(f"{hosted.proxy}/tournament?tournament={'x' * 30_000}", trust_env=False)
    assert answer.status_code == 200
