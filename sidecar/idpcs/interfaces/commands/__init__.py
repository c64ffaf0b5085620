"""The commands, by subject. Each imports heavy modules only when it runs."""
