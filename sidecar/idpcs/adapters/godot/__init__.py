"""The Godot engine: the stage, game runs and the add-on."""
