"""A dataset's forecaster: from stored draws where they are current, else from the filter."""

from dataclasses import replace
from datetime import date

from spikerate.common.cache.memory import kept
from spikerate.common.errors import SpikerateError
from spikerate.common.progress import Progress
from spikerate.forecast.forecaster import Forecaster
from spikerate.inference import passes, tuning
from spikerate.inference.draws import FITTED, Draws, draws_from_filter
from spikerate.inference.renewals import tuning_past
from spikerate.jobs.runner import Job
from spikerate.jobs.stored_fits import Fit, fit_key, fit_options, load_draws
from spikerate.model.layers import Layers, usable
from spikerate.model.settings import FOUNDING_YEARS
from spikerate.query.contents import Contents
from spikerate.results.panel import Panel


def forecaster_of(
    contents: Contents, layers: Layers, as_of: date | None, method: str | None, progress: Progress
) -> Forecaster:
    """Naming a fitted method runs that fit if it is not stored."""
    panel = contents.known(as_of)
    layers = usable(panel, layers)
    if method and method in FITTED:
        fit_of(contents, layers, as_of, method, progress)
        contents, panel = _fitted(contents, layers, as_of, method)
    keys = (fit_key(panel, layers, each) for each in ([method] if method else FITTED))
    stored = (_stored_draws(contents, key) for key in keys if key in contents.fits)
    day, fitted = panel.forecast_day(as_of), next(filter(None, stored), None)
    return _forecaster(contents.panel, panel, layers, as_of, day, fitted)


def fit_of(
    contents: Contents, layers: Layers, as_of: date | None, method: str, progress: Progress
) -> Fit:
    """The current fit, made first in a child process if there is none."""
    panel = contents.known(as_of)
    layers = usable(panel, layers)
    key, latest = fit_key(panel, layers, method), contents.reread()
    if key not in latest.fits or _stored_draws(latest, key) is None:
        view = {"priors": dict(contents.priors), "official": contents.official_only}
        own = {option: value for option, value in view.items() if value}
        Job("fit", contents.name).run(progress, **fit_options(layers, as_of, method), **own)
    latest, panel = _fitted(contents, layers, as_of, method)
    return latest.fits[fit_key(panel, layers, method)][1]


def _fitted(
    contents: Contents, layers: Layers, as_of: date | None, method: str
) -> tuple[Contents, Panel]:
    """The file as it is now, and the results that were fitted, which an import may have added to."""
    latest = contents.reread()
    for panel in (contents.known(as_of), latest.known(as_of)):
        if fit_key(panel, layers, method) in latest.fits:
            return latest, panel
    raise SpikerateError("The results changed during the fit. Load them and fit again.")


@kept(2)
def _stored_draws(contents: Contents, key: str) -> Draws | None:
    return load_draws(contents.path, key, contents.fits[key][1])


@kept(8)
def _forecaster(
    everything: Panel,
    panel: Panel,
    layers: Layers,
    as_of: date | None,
    day: date | None,
    fitted: Draws | None,
) -> Forecaster:
    past, now = tuning_past(everything, day), panel.now(day)
    if fitted is None:
        settings = tuning.tuned_hierarchy(past, layers)
        state = passes.filtered(everything, panel, layers, settings)
        draws = draws_from_filter(state, settings, layers, now)
    else:
        draws = fitted.aged(now - panel.now())
    draws = replace(draws, founding=now <= panel.mornings[0] + FOUNDING_YEARS)
    elo = passes.elo_strengths(panel, tuning.tuned_elo(past), day.year if day else None)
    return Forecaster(panel, as_of, draws, elo, day)
