"""Who played, on which agents and in which roles."""
