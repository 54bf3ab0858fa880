"""From a design to posterior draws: the filter, NUTS, SVI and tuning."""
