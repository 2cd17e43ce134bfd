"""The commands: options, progress, printing and exit codes."""
