"""How good a set of probability forecasts was."""
