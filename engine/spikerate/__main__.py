"""`python -m spikerate` is the `spikerate` command."""

from spikerate.cli.main import main

main()
