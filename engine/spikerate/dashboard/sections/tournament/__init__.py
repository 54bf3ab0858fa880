"""The parts of Tournament."""
