"""The parts of Data and Rating systems."""
