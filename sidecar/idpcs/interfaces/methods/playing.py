"""Play the game, and see pictures of it."""
