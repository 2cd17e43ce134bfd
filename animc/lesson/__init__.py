"""Lessons: their parts, the fades between them, and their captions, speech and chapters."""
