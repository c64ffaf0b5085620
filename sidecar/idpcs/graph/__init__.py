"""What the project holds, and what refers to what."""
