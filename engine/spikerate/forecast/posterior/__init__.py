"""The draws themselves, for checking a fit and for ArviZ."""
