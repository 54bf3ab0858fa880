"""One DuckDB file per dataset, and the disposable cache beside it."""
