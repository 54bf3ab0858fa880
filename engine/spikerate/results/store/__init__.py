"""One DuckDB file per dataset."""
