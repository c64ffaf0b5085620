"""Questions about a project, answered from its graph."""
