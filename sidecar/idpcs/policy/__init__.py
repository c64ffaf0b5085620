"""What a plan may do, and how risky it is."""
