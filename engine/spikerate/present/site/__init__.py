"""A static site: its records, its pages, and the folder that holds them."""
