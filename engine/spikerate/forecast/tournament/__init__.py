"""Tournaments: formats as data, read into one kind of bracket, which one engine plays."""
