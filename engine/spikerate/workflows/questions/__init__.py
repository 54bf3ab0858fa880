"""The methods of `Dataset`, by subject."""
