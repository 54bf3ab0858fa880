"""Forecasts of pro Valorant."""
