"""The sheets of results that users keep."""

from spikerate.results.sheets.choices import Choices
from spikerate.results.sheets.proposal import OpenColumnsError
from spikerate.results.sheets.shapes import SHAPES
from spikerate.results.sheets.sheet import Sheet, read_sheet
from spikerate.results.sheets.tabs import read_tabs

__all__ = ["SHAPES", "Choices", "OpenColumnsError", "Sheet", "read_sheet", "read_tabs"]
