"""Check an installed spikerate from outside the checkout: a forecast, its files, and a page."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from streamlit.testing.v1 import AppTest

import spikerate

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ |= {"SPIKERATE_HOME": folder, "SPIKERATE_OFFLINE": "1"}
    teams = spikerate.load("demo").panel.teams[:2]
    command = [
        Path(sys.executable).with_name("spikerate"),
        "predict",
        *teams,
        "--dataset",
        "demo",
        "--json",
    ]
    assert 0 < json.loads(subprocess.check_output(command))["models"]["bayes"]["p"] < 1

    assert spikerate.load("demo").card(*teams).png.startswith(b"\x89PNG")
    front = spikerate.load("demo").publish("site").files[0]
    assert "These results are simulated" in front.read_text(encoding="utf-8")

    dashboard = Path(spikerate.__file__).with_name("served")
    assert (dashboard / ".streamlit" / "config.toml").exists(), "this is not an installed wheel"
    sys.path.insert(0, str(dashboard))
    test = AppTest.from_string("import app; app.main()", default_timeout=120).run()
    for page in ("head_to_head", "tournament"):
        test.switch_page(str(dashboard / "pages" / f"{page}.py")).run()
        assert not test.exception, test.exception
        assert any('class="lead"' in each.proto.body for each in test.get("html")), page
    os.chdir(Path(folder).parent)
print("The installed copy works.")
