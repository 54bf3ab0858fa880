"""The parts of Rankings, Team, Players, Rosters and Regions."""
