"""Speed, memory and accuracy, each beside its peer. Run `python -m benchmarks --help`."""
