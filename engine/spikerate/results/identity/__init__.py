"""Who is who, and which records describe the same match."""
