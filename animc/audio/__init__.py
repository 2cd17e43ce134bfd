"""Audio: mixing, and speech synthesis with its voices and their cache."""
