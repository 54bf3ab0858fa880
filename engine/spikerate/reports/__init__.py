"""Documents made from the library's records, for reading and printing."""
