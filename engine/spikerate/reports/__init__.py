"""Documents made from the library's records, for reading, printing and sharing."""
