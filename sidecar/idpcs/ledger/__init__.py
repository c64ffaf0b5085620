"""The record of intents and changes."""
