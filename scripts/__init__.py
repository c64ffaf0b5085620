"""What scripts/test and scripts/demo do once the Python environment exists."""
