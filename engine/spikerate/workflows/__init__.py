"""Whole jobs, as the command line, the pages and the public API all run them."""
