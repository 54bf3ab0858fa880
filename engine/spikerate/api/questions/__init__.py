"""Methods of `Dataset`."""
