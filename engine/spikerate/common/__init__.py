"""What any part of spikerate may use. Nothing here knows about Valorant."""
