"""Ask about the project."""
