"""The intents in force, their checks and the figures."""
