"""Tuning on the past and scoring on the future."""
