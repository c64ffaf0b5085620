"""Turns an intent into a plan."""
