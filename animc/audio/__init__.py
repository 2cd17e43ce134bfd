"""Private. Sound: decoding, mixing and speech."""
