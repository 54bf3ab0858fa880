"""Answers computed per posterior draw and then summarised."""
