"""Each answer as a lead, tables, notes and charts, and the renderers that draw it."""
