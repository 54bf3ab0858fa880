"""Reports as HTML that needs no script and no other file. Every value is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from spikerate.forecast.match.preview import Preview
from spikerate.present.answers.preview import scope, sections

TEMPLATES = Environment(
    loader=PackageLoader("spikerate.present"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def preview_body(preview: Preview) -> str:
    """The tables with their styles, to be placed within a page."""
    return TEMPLATES.get_template("preview_body.html").render(
        scope=scope(preview), sections=sections(preview)
    )


def preview_page(preview: Preview, *basis: str) -> str:
    """A whole page for printing. The lines of `basis` say what its numbers rest on."""
    return TEMPLATES.get_template("preview.html").render(
        prediction=preview.prediction, scope=scope(preview), sections=sections(preview), basis=basis
    )
