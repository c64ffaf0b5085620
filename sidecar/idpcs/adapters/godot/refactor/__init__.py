"""Renames and moves, as exact edits of the text that refers to what is renamed."""
