"""Finding, loading and storing NumPyro fits. The fitting itself is in `worker.fit`."""

import contextlib
import json
from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from spikerate.common.cache import disk
from spikerate.common.errors import SpikerateError
from spikerate.forecast.posterior.agreement import Agreement
from spikerate.inference.draws import SVI_SETTLED, Draws, Trace
from spikerate.model.layers import Layers
from spikerate.model.settings import model_key
from spikerate.results.panel import Panel
from spikerate.results.store import database
from spikerate.results.store.draws import StoredFit, drop_fit, list_fits, read_fit, write_fit

RHAT_LIMIT = 1.01
ESS_FLOOR = 400
SVI_ERROR_FILE = Path(__file__).with_name("svi_error.json")

_ARRAYS = ("keys", "mean", "sd", "column", "joint")


@dataclass(frozen=True)
class Fit:
    """How a fit went.

    `rhat_max` and `ess_min` cover everything that pages show. The scale parameters are reported
    apart, in `scales`, each with its `mean`, `rhat` and `ess`. SVI has no chains to compare:
    its check is the `movement` of its guide over the last window, in standard deviations.
    """

    method: str
    layers: list[str]
    as_of: str | None
    seconds: float
    draws: int
    rhat_max: float | None
    ess_min: float | None
    divergences: int
    movement: float | None
    scales: dict[str, dict[str, float]]
    settings: dict[str, float]

    @property
    def faults(self) -> list[str]:
        """Why these draws should not be trusted. Empty when they converged."""
        if self.rhat_max is None or self.ess_min is None:
            if (self.movement or 0) < SVI_SETTLED:
                return []
            return [f"the guide was still moving by {self.movement:.2f} deviations"]
        checks = {
            f"R-hat is {self.rhat_max:.3f}, above {RHAT_LIMIT}": self.rhat_max > RHAT_LIMIT,
            f"ESS is {self.ess_min:.0f}, below {ESS_FLOOR}": self.ess_min < ESS_FLOOR,
            f"{self.divergences} draws diverged": self.divergences > 0,
        }
        return [fault for fault, failed in checks.items() if failed]

    @property
    def verdict(self) -> str:
        if self.faults:
            return f"The fit did not converge: {'; '.join(self.faults)}."
        if self.movement is not None:
            return f"Converged: the guide moved {self.movement:.3f} deviations in its last window."
        return (
            f"Converged: R-hat at most {self.rhat_max:.3f}, bulk ESS at least "
            f"{self.ess_min:,.0f}, no divergences."
        )

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"converged": not self.faults}


def svi_error_on_snapshot() -> Agreement:
    """SVI against NUTS on the snapshot, as `benchmarks/inference.py` last measured it."""
    return Agreement(**json.loads(SVI_ERROR_FILE.read_bytes()))


def fit_key(panel: Panel, layers: Layers, method: str) -> str:
    """A fit describes the moment of its last result, so it serves every day until the next one.

    It outlasts a renewal of the tuned settings too, on which its priors were centred.
    """
    return disk.key_of(model_key(layers), panel.fingerprint, method)


def stored_fits(connection: database.Connection) -> dict[str, tuple[datetime, Fit]]:
    """By key, newest first. Summaries that another version wrote differently are left out."""
    fields = Fit.__dataclass_fields__.keys()
    return {
        stored.key: (stored.fitted_at, Fit(**stored.summary))
        for stored in list_fits(connection)
        if isinstance(stored.summary, dict) and stored.summary.keys() == fields
    }


def load_draws(path: Path, key: str, fit: Fit) -> Draws | None:
    """None if the fit is gone or damaged. A damaged one is dropped, so that it is made again."""
    with database.reading(path) as connection:
        arrays = read_fit(connection, key)
    if arrays is not None:
        trace = Trace._make(_part(arrays, f"{part}:") for part in Trace._fields)
        effects = {name: arrays[name] for name in _ARRAYS}
        return Draws(fit.method, tuple(fit.layers), fit.settings, **effects, trace=trace)
    with contextlib.suppress(SpikerateError), database.writing(path) as connection:
        if read_fit(connection, key) is not None:  # it has just been fitted again
            raise database.UnchangedError
        drop_fit(connection, key)
    return None


def save_fit(path: Path, key: str, fit: Fit, draws: Draws) -> None:
    stored = StoredFit(key, datetime.now(UTC).replace(tzinfo=None), asdict(fit))
    arrays = {name: getattr(draws, name) for name in _ARRAYS}
    for part, named in draws.trace._asdict().items():
        arrays |= {f"{part}:{name}": values for name, values in named.items()}
    with database.writing(path) as connection:
        write_fit(connection, stored, arrays)


def _part(arrays: dict[str, Any], prefix: str) -> dict[str, Any]:
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}


def fit_options(layers: Layers, as_of: date | None, method: str) -> dict[str, Any]:
    """What the job `fit` is started with."""
    return {"layers": list(layers), "as_of": as_of.isoformat() if as_of else "", "method": method}
