"""What a plan can say."""
