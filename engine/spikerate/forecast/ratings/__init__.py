"""How good teams, regions, players and agents are."""
