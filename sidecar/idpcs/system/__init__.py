"""Settings, folders, files and processes: all that differs by operating system."""
