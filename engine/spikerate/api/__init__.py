"""The public `Dataset`, and how one is opened."""
