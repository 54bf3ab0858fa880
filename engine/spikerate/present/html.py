"""Answers as HTML, from the templates that the site and the dashboard share. Values are escaped."""

from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from spikerate.common import words
from spikerate.forecast.match.preview import Preview
from spikerate.present.answers.preview import answer
from spikerate.present.crests import crest_of

TEMPLATES = Environment(
    loader=PackageLoader("spikerate.present"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals.update(words=words, crest_of=crest_of)
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def asset(name: str) -> str:
    """A style sheet or a script from among the templates."""
    return files("spikerate.present").joinpath("templates", name).read_text("utf-8")


def macros(template: str = "answer.html", **context: Any) -> Any:
    """A template's macros, as functions that give HTML."""
    return TEMPLATES.get_template(template).make_module(context)


def preview_page(preview: Preview, *basis: str) -> str:
    """For printing, with no script and no other file. `basis` says what its numbers rest on."""
    page = TEMPLATES.get_template("preview.html")
    return page.render(title=preview.prediction.title, answer=answer(preview), basis=basis)
