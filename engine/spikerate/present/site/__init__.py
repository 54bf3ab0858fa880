"""A static site: what it shows, its pages, and the folder that holds them."""
