"""Lossless readers and writers of Godot's text formats."""
