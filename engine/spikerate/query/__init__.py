"""A dataset's contents, and the model that answers questions of them."""
