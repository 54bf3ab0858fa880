"""Opening a dataset for a command, with the warnings that go with it."""

from typing import TYPE_CHECKING

from spikerate.cli.output import progress_bar, warn

if TYPE_CHECKING:
    from spikerate.workflows.dataset import Dataset


def open_dataset(name: str, layers: str | None = None, as_of: str | None = None) -> "Dataset":
    from spikerate.layers import parse_layers, switched_off
    from spikerate.workflows.dataset import load, parse_day

    chosen, day = parse_layers(layers), parse_day(as_of)
    with progress_bar() as progress:
        dataset = load(name, progress=progress)
    if dataset.simulated:
        warn("These results are simulated. `spikerate refresh` fetches real ones.")
    if layers is not None:
        for layer, reason in switched_off(dataset.panel.before(day), chosen).items():
            warn(f"The {layer} layer is off: {reason}.")
    return dataset
