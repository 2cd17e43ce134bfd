"""Sound: decoding, mixing and speech."""
