"""The parts of Calibration, Layers, Diagnostics and the study."""
