"""Opening a dataset or a model for a command, and saying what its numbers rest on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from spikerate.cli.output import progress_bar, warn

if TYPE_CHECKING:
    from spikerate.api.dataset import Dataset
    from spikerate.query.model import Model


def open_dataset(
    name: str,
    layers: str | None = None,
    as_of: str | None = None,
    priors: list[str] | None = None,
    *,
    official: bool = False,
) -> "Dataset":
    from spikerate.api.load import load
    from spikerate.common.dates import parse_day
    from spikerate.model.layers import parse_layers, switched_off
    from spikerate.model.settings import knobs_of

    chosen, day = parse_layers(layers), parse_day(as_of)
    with progress_bar() as progress:
        dataset = load(name, official=official, progress=progress)
    dataset = dataset.with_priors(dict(typed.partition("=")[::2] for typed in priors or []))
    for setting in sorted(dict(dataset.priors).keys() - knobs_of(chosen).keys()):
        warn(f"{setting} changes nothing, because its layer is off.")
    if dataset.simulated:
        warn("These results are simulated. `spikerate refresh` fetches real ones.")
    if layers is not None:
        for layer, reason in switched_off(dataset.panel.before(day), chosen).items():
            warn(f"The {layer} layer is off: {reason}.")
    return dataset


@contextmanager
def open_model(
    name: str,
    layers: str | None = None,
    as_of: str | None = None,
    priors: list[str] | None = None,
    method: str | None = None,
    rosters: str | None = None,
    encoding: str | None = None,
    *,
    official: bool = False,
) -> "Iterator[Model]":
    """Ask it within the block, where its work shows on a progress bar."""
    from spikerate.query.model import Model

    dataset = open_dataset(name, layers, as_of, priors, official=official)
    with progress_bar() as progress:
        model = Model.of(dataset, layers, as_of, method, rosters, progress, encoding)
        for note in model.forecaster.notes if rosters else ():
            warn(note)
        yield model


def basis(model: "Model") -> tuple[dict[str, object], str]:
    """What made the numbers, as JSON keys and as lines. Warns if their fit had faults."""
    if model.basis.warning:
        warn(f"Warning: {model.basis.warning}")
    keys, line = what_if(model)
    return model.basis.keys | keys, model.basis.line + line


def what_if(model: "Model") -> tuple[dict[str, object], str]:
    """The part of `basis` that tells of `--rosters`."""
    from spikerate.forecast.rosters.transfers import summary
    from spikerate.query.scenarios import PUBLISHED, published_rosters
    from spikerate.results.sources.rosters import CREDIT, age_of, last_move

    if not model.rosters:
        return {}, ""
    table = model.roster_changes()
    found: dict[str, object] = {"changes": table.to_dict("records"), "credit": None, "newest": None}
    line = f"\nWhat-if rosters: {summary(table)}."
    if model.rosters == PUBLISHED:
        listed = published_rosters()
        found |= {"credit": CREDIT, "newest": last_move(listed)}
        line += f"\n{age_of(listed)} {CREDIT}"
    return {"rosters": found | {"notes": model.forecaster.notes}}, line
