"""How a standard normal changes when it is truncated, accurately however far into the tail.

The names v and w are those of Herbrich et al. (2007) and Weng and Lin (2011): the mean moves by v
and the variance shrinks by the share w.
"""

import math

from spikerate.common.cache.jit import kernel

_ROOT_HALF, _ROOT_TWO_OVER_PI = math.sqrt(0.5), math.sqrt(2 / math.pi)
_ALMOST_ALL = 1 - 1e-12


@kernel
def after_win(lead: float, margin: float) -> tuple[float, float]:
    """v and w on learning that a difference with mean `lead` exceeded `margin`."""
    x = lead - margin
    if x > -30:
        v = _ROOT_TWO_OVER_PI * math.exp(-x * x / 2) / math.erfc(-x * _ROOT_HALF)
        return v, v * (v + x)
    # Density and tail both underflow out here, so their ratio comes from its asymptotic series.
    excess = -(1 - (2 - (10 - 74 / x**2) / x**2) / x**2) / x
    return excess - x, min((excess - x) * excess, _ALMOST_ALL)


@kernel
def after_draw(lead: float, margin: float) -> tuple[float, float]:
    """v and w on learning that the difference was within `margin` of zero."""
    if margin < 1e-7:
        return -lead, _ALMOST_ALL
    near, far = margin - abs(lead), -margin - abs(lead)
    ratio = math.exp(-2 * margin * abs(lead))  # of the densities at the two ends
    mass = 1 / after_win(near, 0.0)[0] - ratio / after_win(far, 0.0)[0]
    v = (ratio - 1) / mass
    return (-v if lead < 0 else v), min(max(v * v + (near - far * ratio) / mass, 0.0), _ALMOST_ALL)
