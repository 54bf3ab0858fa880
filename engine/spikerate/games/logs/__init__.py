"""The logs that people keep of their games: their shapes, headers and cells."""
