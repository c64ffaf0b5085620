"""Plays the game: scenarios, sessions, the explorer, recordings and pictures."""
