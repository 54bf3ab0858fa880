"""What a user's file or edit does to the stored results."""
