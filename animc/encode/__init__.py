"""Encoders that write pixels to files: video, GIF, WebP, APNG, PNG, PDF and PowerPoint."""
