"""The sheets of results that users keep."""
