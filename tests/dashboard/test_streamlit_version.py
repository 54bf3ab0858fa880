"""The style, the script and the gate use parts of Streamlit that any release may change."""

import re
import tomllib
from pathlib import Path

import streamlit
from packaging.requirements import Requirement
from packaging.version import Version

import app
from spikerate import dashboard


def test_no_later_release_than_the_tested_one_can_be_installed():
    project = tomllib.loads((app.FOLDER.parent / "pyproject.toml").read_text(encoding="utf-8"))
    required = map(Requirement, project["project"]["dependencies"])
    (allowed,) = [each.specifier for each in required if each.name == "streamlit"]
    tested = Version(streamlit.__version__)
    assert tested in allowed
    assert f"{tested.major}.{tested.minor + 1}" not in allowed


def test_streamlit_has_every_element_that_the_style_and_the_script_name():
    def read(package, pattern):
        files = Path(package.__file__).parent.glob(pattern)
        return "".join(file.read_text(encoding="utf-8") for file in files)

    ours = read(dashboard, "style.css") + read(dashboard, "page.js")
    named = set(re.findall(r"\bst[A-Z]\w+|data-item-\w+", ours))
    theirs = set(re.findall(r"st[A-Z]\w+|data-item-\w+", read(streamlit, "static/static/js/*.js")))
    assert named
    assert named <= theirs
