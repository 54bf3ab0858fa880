"""Opening a dataset for a command, with the warnings that go with it."""

from typing import TYPE_CHECKING

from spikerate.cli.output import progress_bar, warn

if TYPE_CHECKING:
    from spikerate.api.dataset import Dataset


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


def basis(
    dataset: "Dataset", layers: str | None, as_of: str | None, method: str | None
) -> tuple[dict[str, object], str]:
    """What made the numbers, as JSON keys and as a line. Warns if their fit had faults."""
    from spikerate.query.basis import basis_of

    data = dataset.reread()  # the command may have stored a fit
    found = basis_of(data, data.forecaster(layers, as_of, method))
    if found.warning:
        warn(f"Warning: {found.warning}")
    return found.keys, found.line
