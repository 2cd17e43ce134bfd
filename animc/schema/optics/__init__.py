"""The keys of light rays and of what they meet."""
