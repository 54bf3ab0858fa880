"""Match results: records, the panel that models read, the store and the sources."""
