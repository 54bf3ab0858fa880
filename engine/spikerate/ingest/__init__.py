"""Whatever changes a dataset: import, refresh, scrape, merge and undo."""
