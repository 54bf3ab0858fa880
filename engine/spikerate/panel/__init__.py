"""Match results as typed records and tables, team names and score rules."""
