"""Parts, title cards and narration."""
