"""Runs a plan's acceptance checks, and those of the intents in force."""
