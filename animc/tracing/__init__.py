"""Records of programs: running one under a tracer, and the format that scenes read."""
