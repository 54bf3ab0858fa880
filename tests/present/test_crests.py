from io import BytesIO

import pytest
from PIL import Image, ImageColor, PngImagePlugin

from spikerate.present.canvas import Canvas
from spikerate.present.crests import crest_of, logos_of
from spikerate.present.html import macros


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SPIKERATE_HOME", str(tmp_path))
    (tmp_path / "data" / "logos").mkdir(parents=True)
    return tmp_path / "data" / "logos"


def drawn(team):
    sheet = Canvas(400, 400, "")
    sheet.crest(team, logos_of([team]).images.get(team), 200, 200, 100)
    return Image.open(BytesIO(sheet.png()))


def test_monograms_are_the_tags_that_fans_know_or_come_from_the_name():
    names = ["Paper Rex", "GIANTX", "LOUD", "Team Otters", "Köln Moths", "!!"]
    assert [crest_of(name).letters for name in names] == ["PRX", "GX", "LOUD", "OTT", "KM", "!!"]


def test_teams_have_colours_of_their_own_and_pages_and_images_agree(folder):
    assert len({crest_of(f"Team {n}").colour for n in range(40)}) == 40
    colour = crest_of("Otters").colour
    assert f"--team:{colour}" in macros().team("Otters")
    assert drawn("Otters").getpixel((250, 210)) == ImageColor.getrgb(colour)


def test_a_logo_is_found_by_its_name_and_only_its_pixels_are_kept(folder):
    hidden = PngImagePlugin.PngInfo()
    hidden.add_text("Author", "a secret")
    Image.new("RGB", (300, 200), (1, 200, 3)).save(folder / "koln-moths.PNG", pnginfo=hidden)
    Image.new("RGB", (8, 8)).save(folder / "Another league's team.png")
    logos = logos_of(["Köln Moths", "Otters"])
    assert list(logos.images) == ["Köln Moths"]
    assert b"secret" not in logos.images["Köln Moths"]
    assert crest_of("Köln Moths").key in logos.style
    assert drawn("Köln Moths").getpixel((250, 250)) == (1, 200, 3)


def test_a_file_that_is_no_small_image_is_named_and_not_used(folder):
    (folder / "A.svg").write_text("<svg><script>alert(1)</script></svg>")
    (folder / "B.png").write_text("<html>")
    Image.new("1", (2049, 1)).save(folder / "C.png")
    Image.new("RGB", (8, 8)).save(folder / "D.png", "BMP")
    Image.new("RGB", (8, 8)).save(folder / "E.png")
    (folder / "E.png").write_bytes((folder / "E.png").read_bytes() + bytes(2_000_000))
    (folder / "F.png").mkdir()
    logos = logos_of("ABCDEF")
    assert not logos.images
    assert [fault.split()[2][0] for fault in logos.faults] == list("ABCDEF")
