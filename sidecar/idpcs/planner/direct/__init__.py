"""Direct commands: plans that need no model. docs/direct-commands.md gives the grammar."""
