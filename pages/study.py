"""The published study, rerun and set beside its own figures."""

from datetime import timedelta

import streamlit as st

from spikerate.dashboard import selection, shell, view
from spikerate.dashboard.sections.model import study
from spikerate.dashboard.sections.teams import rankings, regions
from spikerate.dashboard.widgets import controls, draw
from spikerate.present.charts import ratings as rating_charts
from spikerate.present.charts.frame import region_colours
from spikerate.present.table import Table
from spikerate.study.protocol import HOLDOUTS, MODELS


@shell.page
def show() -> None:
    current = view.current()
    rerun = study.obtain(current.dataset)
    if last := rerun.protocol.panel.last_day:
        view.rest_on(last + timedelta(days=1))
    holdouts = [name for name, split in rerun.protocol.holdouts.items() if split.test.any()]

    main = "cross_regional" if "cross_regional" in holdouts else holdouts[0]
    theirs, fair = (rerun.scores(main, past_only=flag)["log_loss"] for flag in (False, True))
    draw.lead(
        f"On the article's {HOLDOUTS[main].lower()} its full model scores {{}} against Elo's "
        f"{theirs['elo']:.3f}; forecasting from the past alone, it scores {{}} "
        f"against {fair['elo']:.3f}.",
        f"{theirs['full']:.3f}",
        f"{fair['full']:.3f}",
    )
    draw.note(
        "Scores are log losses: lower is better. A rerun by NUTS of “Hierarchical Bayesian Skill "
        "Rating for Pro Valorant”, with its own models, so the layer switches do not apply. "
        + rerun.note
    )

    name, tab = controls.tabs(
        selection.TAB, ["As published", "Flaws removed", "Regions", "Teams", "Convergence"]
    )
    with tab:
        if name == "As published":
            for holdout in holdouts:
                study.holdout(rerun, holdout, past_only=False)
        elif name == "Flaws removed":
            st.markdown(study.FLAWS)
            for holdout in holdouts:
                study.holdout(rerun, holdout, past_only=True)
            study.other_flaws(rerun)
        elif name == "Regions":
            if len((compared := rerun.regions()).names) < 2:
                draw.note("These results have fewer than two regions.")
            else:
                title = "Region means of the full model"
                regions.show(compared, rerun.protocol.panel, title, rating_charts.SKILL)
        elif name == "Teams":
            teams, panel = rerun.teams(), current.dataset.panel
            rankings.ends(teams, panel, rating_charts.SKILL)
            draw.note("The full model's skills in hindsight, over the whole training period.")
            draw.chart(
                rating_charts.uncertainty(
                    teams, region_colours(panel.regions), rating_charts.SKILL
                ),
                "uncertainty",
            )
        else:
            checks = rerun.checks()
            rows = checks.assign(
                holdout=checks["holdout"].map(HOLDOUTS), model=checks["model"].map(MODELS)
            )
            draw.table(
                Table(rows, {"holdout": "Holdout", "model": "Model"} | study.CHECKS, "Study fits")
            )
