"""Widgets and cached look-ups that the pages share."""
