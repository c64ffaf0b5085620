"""Works out what the names in scripts and scenes refer to."""
