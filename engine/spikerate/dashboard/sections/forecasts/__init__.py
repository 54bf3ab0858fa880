"""The parts of Head to head, Matches and Events."""
