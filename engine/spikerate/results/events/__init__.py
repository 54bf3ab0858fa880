"""Events, their phases and their fixtures."""
