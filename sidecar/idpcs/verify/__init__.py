"""Judges a rehearsed change."""
