"""The rivals: win rate and Elo."""
