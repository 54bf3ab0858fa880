"""Controls and drawing that any page may use."""
