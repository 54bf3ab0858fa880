import pandas as pd
import pytest

from spikerate.cli.output import show
from spikerate.present.answer import Answer, Section
from spikerate.present.table import Table


def show_table(header, cell):
    table = Table(pd.DataFrame({"only": [cell]}), {"only": header}, "Table")
    show(Answer(None, [Section(tables=[table])]))


@pytest.mark.parametrize("name", ["Nova [academy]", "A [/b]", "GG :smile:", "back\\[slash]"])
def test_a_name_is_text_in_a_header_and_in_a_cell(capsys, name):
    show_table(name, name)
    assert capsys.readouterr().out.count(name) == 2


def test_a_header_cannot_steer_the_terminal(capsys):
    show_table("A\x1b[2J", "B")
    assert "\x1b" not in capsys.readouterr().out


def test_an_unexpected_end_of_file_is_not_shown_as_aborted(cli, monkeypatch):
    def ends_early(*_):
        raise EOFError("Ran out of input")

    monkeypatch.setattr("spikerate.common.home.dataset_path", ends_early)
    with pytest.raises(RuntimeError, match="ended too soon") as raised:
        cli("info")
    assert str(raised.value.__cause__) == "Ran out of input"
